#include <cstdint>
#include <random>
#include <vector>

#include "exactmdp/formats/arrays.hpp"
#include "exactmdp/problems/workloads.hpp"
#include "measurements.hpp"

namespace exactmdp::bench {
namespace {

Model dense_model(std::int32_t size) {
  constexpr int action_count = 4;
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> uniform;
  std::vector<std::int64_t> states;
  std::vector<std::int64_t> actions;
  std::vector<std::int64_t> row_starts{0};
  std::vector<std::int32_t> successors;
  std::vector<double> weights;
  std::vector<double> rewards;
  for (int row = 0; row < action_count * size; ++row) {
    for (std::int32_t next = 0; next < size; ++next) {
      successors.push_back(next);
      weights.push_back(uniform(random));
    }
    states.push_back(row / action_count);
    actions.push_back(row % action_count);
    row_starts.push_back(std::ssize(successors));
    rewards.push_back(uniform(random));
  }
  return model_from_floats({.state_count = size,
                            .states = states,
                            .actions = actions,
                            .row_starts = row_starts,
                            .successors = std::span<const std::int32_t>(successors),
                            .probabilities = std::span<const double>(weights),
                            .rewards = std::span<const double>(rewards),
                            .discount = fraction(99, 100),
                            .repair = RowRepair::normalize});
}

}  // namespace

Model workload(std::string_view name, unsigned size) {
  if (name == "dense") return dense_model(static_cast<std::int32_t>(size));
  return name == "grid" ? grid_workload(size) : garnet_workload(size);
}

}  // namespace exactmdp::bench
