// See places.c.
template <class P> struct Holder {
  P data;
  int n;
};
struct Empty {};
struct Left { long pad; };
struct Right { int *__restrict r; Right(); };
struct Both : Empty, Left, Right {
  char tail;
  int get() const { return *r; } // reads: r?
};
struct Shared : virtual Right {};
struct Big {
  int *__restrict p;
  Big(const Big &);
};
namespace a { struct S { int *__restrict p; }; }
namespace b { struct S { int *p; }; }

int templates(Holder<int *__restrict> &x, Holder<int *> &y, void *v) {
  return *x.data + // reads: data?
         *y.data + *static_cast<Holder<int *> *>(v)->data;
}

int bases(Both *b, Shared *s) {
  return *b->r + // reads: r?
         *s->r + // reads: r?
         b->get();
}

int references(int &__restrict r, int *__restrict &ref) {
  return r +   // reads: r
         *ref; // reads: ref?
}

int by_invisible_reference(Big big) { return *big.p; } // reads: p?

int namespaces(void *v) {
  return *static_cast<a::S *>(v)->p + // reads: p?
         *static_cast<b::S *>(v)->p;
}

a::S *source() { return nullptr; }
Holder<int *__restrict> *held() { return nullptr; }

int results() {
  return *source()->p + // reads: p?
         *held()->data; // reads: data?
}
