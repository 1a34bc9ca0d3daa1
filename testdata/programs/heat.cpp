// Heat flow on a square plate with Eigen: implicit steps by conjugate gradients,
// then a dense least-squares fit. Prints exact results, and fails on a bad residual.
#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <Eigen/IterativeLinearSolvers>
#include <Eigen/SparseCore>
#include <cstdio>
#include <vector>

using Sparse = Eigen::SparseMatrix<double>;

constexpr int side = 128, cells = side * side, steps = 200;

static Sparse implicitStep(double rate) {
  std::vector<Eigen::Triplet<double>> entries;
  for (int i = 0; i < cells; i++) {
    entries.emplace_back(i, i, 1 + 4 * rate);
    for (int j : {i % side ? i - 1 : -1, i - side})
      if (j >= 0) {
        entries.emplace_back(i, j, -rate);
        entries.emplace_back(j, i, -rate);
      }
  }
  Sparse matrix(cells, cells);
  matrix.setFromTriplets(entries.begin(), entries.end());
  return matrix;
}

int main() {
  Sparse step = implicitStep(2);
  Eigen::ConjugateGradient<Sparse, Eigen::Lower | Eigen::Upper> solver(step);
  solver.setTolerance(1e-10);

  Eigen::MatrixXd history(cells, steps);
  Eigen::VectorXd heat = Eigen::VectorXd::Zero(cells);
  for (int t = 0; t < steps; t++) {
    heat[t * 7919 % cells] += 100;
    Eigen::VectorXd next = solver.solve(heat);
    if (!((step * next - heat).norm() < 1e-6))
      return std::fprintf(stderr, "step %d is wrong\n", t), 1;
    history.col(t) = heat = next;
  }

  // The last state is a column of the history, so the fit must be exact.
  Eigen::MatrixXd gram = history.transpose() * history;
  Eigen::VectorXd weights = gram.llt().solve(history.transpose() * heat);
  if (!((history * weights - heat).norm() < 1e-6))
    return std::fprintf(stderr, "the fit is wrong\n"), 1;
  std::printf("%a %a %a\n", heat.sum(), gram.trace(), weights.norm());
}
