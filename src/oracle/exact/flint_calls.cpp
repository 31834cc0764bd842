#include "oracle/exact/flint_calls.hpp"

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <stdexcept>

#include <flint/fmpq.h>
#include <flint/fmpz_mat.h>

#include "exactmdp/number/detail/gmp_access.hpp"
#include "exactmdp/oracle/options.hpp"

namespace exactmdp::oracle {
namespace {

/// FLINT keeps spare integers for each thread, and would lose them when the thread ends.
void free_spares_at_thread_exit() {
  thread_local const std::shared_ptr<void> at_exit(nullptr, [](void*) { flint_cleanup(); });
}

/// Owns a matrix of FLINT's integers.
class FlintMatrix {
 public:
  FlintMatrix(std::uint32_t rows, std::uint32_t columns) {
    free_spares_at_thread_exit();
    fmpz_mat_init(matrix_, rows, columns);
  }
  FlintMatrix(const FlintMatrix&) = delete;
  FlintMatrix& operator=(const FlintMatrix&) = delete;
  ~FlintMatrix() { fmpz_mat_clear(matrix_); }

  fmpz_mat_struct* get() { return matrix_; }
  fmpz* at(std::uint32_t row, std::uint32_t column = 0) {
    return fmpz_mat_entry(matrix_, row, column);
  }

 private:
  fmpz_mat_t matrix_;
};

Integer from_flint(const fmpz* x) {
  Integer result;
  fmpz_get_mpz(raw(result), x);
  return result;
}

}  // namespace

CommonFractions solve_dense(const IntegerSystem& system) {
  const std::uint32_t size = system.weights.size();
  FlintMatrix matrix(size, size);
  FlintMatrix constant(size, 1);
  for (std::uint32_t row = 0; row < size; ++row) {
    fmpz_set_mpz(constant.at(row), raw(system.constant[row]));
    fmpz_set_mpz(matrix.at(row, row), raw(system.diagonal[row]));
    for (const auto& [column, weight] : system.weights[row]) {
      fmpz_set_mpz(matrix.at(row, column), raw(-weight));
    }
  }
  FlintMatrix tops(size, 1);
  FlintMatrix bottom(1, 1);
  if (fmpz_mat_solve(tops.get(), bottom.at(0), matrix.get(), constant.get()) == 0) {
    throw std::logic_error("the equations of a policy's value are singular");
  }
  const int sign = fmpz_sgn(bottom.at(0));
  CommonFractions y{.bottom = sign * from_flint(bottom.at(0))};
  for (std::uint32_t row = 0; row < size; ++row) y.tops.push_back(sign * from_flint(tops.at(row)));
  return y;
}

Rational simplest_between(const Integer& low, const Integer& high, const Integer& bottom) {
  FlintMatrix given(3, 1);
  fmpz_set_mpz(given.at(0), raw(low));
  fmpz_set_mpz(given.at(1), raw(high));
  fmpz_set_mpz(given.at(2), raw(bottom));
  FlintMatrix found(2, 1);
  _fmpq_simplest_between(found.at(0), found.at(1), given.at(0), given.at(2), given.at(1),
                         given.at(2));
  return fraction(from_flint(found.at(0)), from_flint(found.at(1)));
}

}  // namespace exactmdp::oracle

namespace exactmdp {

void on_memory_exhaustion(void (*give_up)()) {
  static void (*handler)() = nullptr;
  handler = give_up;
  static constexpr auto checked = [](void* memory, std::size_t bytes) {
    if (memory == nullptr && bytes > 0) handler();
    return memory;
  };
  using Size = std::size_t;
  const auto allocate = [](Size bytes) { return checked(std::malloc(bytes), bytes); };
  mp_set_memory_functions(
      allocate,
      [](void* old, Size, Size bytes) { return checked(std::realloc(old, bytes), bytes); },
      nullptr);
  __flint_set_memory_functions(
      allocate, [](Size count, Size bytes) { return checked(std::calloc(count, bytes), count); },
      [](void* old, Size bytes) { return checked(std::realloc(old, bytes), bytes); }, std::free);
}

}  // namespace exactmdp
