void store(int *to) {
  *to = 5; // conflict library
}
