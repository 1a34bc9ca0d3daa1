int here(void);

void nested(int *restrict param, int *a) {
  here(); // in force: param
  int *restrict outer = a;
  for (int i = 0; i < 3; i++) {
    here(); // in force: param outer
    int *restrict inner = a + i;
    if (here()) // in force: param outer inner
      break;
    here(); // in force: param outer inner
  }
  here(); // in force: param outer
}

void siblings(int *a) {
  {
    int *restrict first = a;
    here(); // in force: first
  }
  here(); // in force:
  {
    int *restrict second = a;
    here(); // in force: second
  }
}

void entered_again(int *a) {
  {
    int *restrict p = a;
    here(); // in force: p
  again:
    here(); // in force:
  }
  if (here()) // in force:
    goto again;
}

void label_before_the_declaration(int *a) {
  for (int i = 0; i < 3; i++) {
    if (here()) // in force:
      goto next;
    a++;
  next:;
    int *restrict p = a;
    here(); // in force: p
  }
}

void declaration_reached_again(int *restrict a) {
  for (int i = 0; i < 3; i++) {
  again:;
    int *restrict p = a;
    if (here()) // in force: a
      goto again;
  }
}

void label_at_the_end(int *a) {
  for (int i = 0; i < 3; i++) {
    if (here()) // in force:
      goto end;
    {
      int *restrict p = a;
      here(); // in force: p
    end:;
    }
  }
}
