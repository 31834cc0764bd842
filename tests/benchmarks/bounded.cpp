#include "exactmdp/oracle/bounded.hpp"

#include <atomic>
#include <cstdint>
#include <fstream>
#include <numeric>
#include <stdexcept>
#include <vector>

#include <fmt/format.h>

#include "exactmdp/certificate/verify.hpp"
#include "exactmdp/dp/vectors.hpp"
#include "exactmdp/number/scalar.hpp"
#include "measurements.hpp"
#include "oracle/numeric/float_iteration.hpp"

namespace exactmdp::bench {
namespace {

template <class Item>
void write_array(const std::filesystem::path& path, const std::vector<Item>& items) {
  std::ofstream out(path, std::ios::binary);
  out.exceptions(std::ios::failbit | std::ios::badbit);
  out.write(reinterpret_cast<const char*>(items.data()),
            static_cast<std::streamsize>(items.size() * sizeof(Item)));
  out.close();
}

/// Bytes a second, for summing an array that is far larger than any cache.
double read_bandwidth() {
  constexpr std::size_t count = std::size_t{1} << 27;
  const LongVector<std::uint64_t> words(count, 1);
  const double seconds = best_seconds([&] {
    std::atomic<std::uint64_t> sum = 0;
    constexpr std::size_t piece = std::size_t{1} << 20;
    in_parallel(count / piece, [&](std::size_t index) {
      sum += std::reduce(words.data() + index * piece, words.data() + (index + 1) * piece);
    });
    if (sum != count) throw std::logic_error("the array was misread");
  });
  return static_cast<double>(count * sizeof(std::uint64_t)) / seconds;
}

}  // namespace

void write_arrays(const Model& model, const std::filesystem::path& folder) {
  const ExactRows& table = model.exact_rows();
  write_array(folder / "first_choice", model.shape().first_choice);
  write_array(folder / "first_entry", table.first_entry);
  write_array(folder / "entries", table.entries);
  write_array(folder / "rewards", table.rewards);
  write_array(folder / "numbers", nearest_values<double>(table.numbers));
  write_array(folder / "discount", std::vector{nearest<double>(model.discount())});
  fmt::print("{{}}\n");
}

void measure_bounded(const Model& model) {
  const Rational tolerance = fraction(1, 1'000'000);
  Solution solution;
  const double seconds = best_seconds([&] {
    solution = {};
    solution = solve_bounded(model, tolerance);
  });
  const bool verified = verify(model, solution).accepted() && solution.error_bound <= tolerance &&
                        solution.policy_loss_bound <= tolerance;
  fmt::print(R"({{"seconds": {}, "transitions": {}, "verified": {}, "error_bound": {}, )"
             R"("policy_loss_bound": {}}})"
             "\n",
             seconds, model.exact_rows().entries.size(), verified,
             nearest<double>(solution.error_bound), nearest<double>(solution.policy_loss_bound));
}

void measure_sweep(const Model& model) {
  const oracle::Doubles rewards = oracle::turned_rewards(model);
  Policy policy = first_choices(model);
  const OracleOptions options;
  const oracle::WorkMonitor monitor(options);
  oracle::FloatIteration iteration(model, policy, monitor);
  // Any values serve. The first sweep settles the policy, so the fastest only looks ahead.
  oracle::FloatIteration::Progress progress{
      {rewards.begin(), rewards.begin() + model.state_count()}};
  const double seconds = best_seconds([&] { iteration.improve(rewards, progress); });

  // Each array counts once, however often the sweep comes back to the values.
  const std::size_t bytes = model.stored_transitions() * (sizeof(State) + sizeof(double)) +
                            model.choice_count() * (sizeof(std::uint32_t) + sizeof(double)) +
                            model.state_count() * (2 * sizeof(Choice) + 2 * sizeof(double));
  fmt::print(R"({{"seconds": {}, "transitions": {}, "bytes": {}, "bandwidth": {}}})"
             "\n",
             seconds, model.stored_transitions(), bytes, read_bandwidth());
}

}  // namespace exactmdp::bench
