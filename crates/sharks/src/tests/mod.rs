mod diagnosis;
mod inputs;
mod kernels;
mod steering;
