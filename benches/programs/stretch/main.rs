fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let (mut best, mut here) = (i32::MIN, 0);
    for word in text.split_whitespace().skip(1) {
        here = here.max(0) + word.parse::<i32>().unwrap();
        best = best.max(here);
    }
    println!("{best}");
}
