extern "C" {
extern int *stash;

int *pass(int *p) { return stash = p; }

void call_back(void (*f)(int *), int *p) { f(p); }

void call_and_catch(void (*f)(int *), void (*then)(int *), int *p) {
  try {
    f(p);
  } catch (int) {
  }
  then(p);
}
}
