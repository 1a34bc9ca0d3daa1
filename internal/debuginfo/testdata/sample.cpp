// One of everything that carries debug info.
namespace geometry {
enum class Kind { point, line };
struct Shape {
    virtual ~Shape();
    virtual int sides() const { return 0; }
    static int count;
};
template <class T> struct Row : Shape {
    T *data;
    T &operator[](int i) { return data[i]; }
    int sides() const override { return 4; }
};
int Shape::count = 1;
} // namespace geometry
using namespace geometry;

const char *text = "not an attachment, !dbg !3";
thread_local Kind kind;
void risky(int);

int work(Row<int> &row, int n) {
    static int calls;
    auto twice = [&](int i) { return 2 * row[i]; };
    int sum = calls++;
#pragma clang loop unroll_count(2)
    for (int i = 0; i < n; i++) sum += twice(i);
    try {
        switch (sum) {
        case 1: risky(n); break;
        case 7: goto done;
        }
    } catch (int e) {
        return e;
    }
    __asm__("# !dbg !0");
done:
    return sum + (new Row<float>)->sides();
}
