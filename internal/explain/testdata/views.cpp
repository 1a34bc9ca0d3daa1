template <class T> class View {
public:
  explicit View(T *data) : data_(data) {}
  T &operator[](long i) const { return data_[i]; }

private:
  T *__restrict data_; // want restrict-partly-used: 'View::data_'.*'x' and 'y' may be the same struct
};

void by_value(View<float> x, View<float> y, int n) {
  for (int i = 0; i < n; i++) // want loop-improved: overlap checks gone
    x[i] += y[i];
}

void by_reference(View<int> &x, View<int> &y, int n) {
  for (int i = 0; i < n; i++) // want loop-held-back: 'x\[\]' and 'y\[\]' may overlap.*data of 'x.data_' through a restrict local
    x[i] += y[i];
}

struct Span {
  char *first; // blame: would need restrict
  char &operator[](long i) const { return first[i]; }
};

namespace audio {
struct Mixer {
  Span samples;
  int count;
  void halve();
};
void Mixer::halve() {
  for (int i = 0; i < count; i++) // want loop-held-back: 'audio::Mixer::halve'.*declare 'first' restrict. In a trial build that gave: vectorised
    samples[i] >>= 1;
}
} // namespace audio

template <class T> struct Unique {
  using handle = T *__restrict;
  static T &at(const handle &h, long i) { return h[i]; } // want restrict-used: 'h'
};
struct Row {
  Unique<int>::handle cells; // want restrict-used: 'Row::cells'
  int &operator[](long i) const { return Unique<int>::at(cells, i); }
};
int through_a_policy(Row row, int *plain) {
  row[0] = 1;
  *plain = 2;
  return row[0];
}

struct Line {
  char *__restrict text; // want restrict-partly-used: 'to.text' is not a local.*plain pointer 'fill'.*apart from 'to.length'.*copy 'to.text' into
  long length;
  long size() const { return length; }
  char &at(long i) { return text[i]; }
};
void blank(Line &to, const char *fill) { // blame: 'fill' would need restrict
  for (long i = 0; i < to.size(); i++)   // want loop-(improved|held-back): 'to.text\[\]' and '\*fill' may overlap
    to.at(i) ^= *fill;
}
