//! Legal inputs of the problems built into sharkfuzz: reading, generating, shrinking.
