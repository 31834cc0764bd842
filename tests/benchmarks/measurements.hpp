/// \file
/// The measurements that need a model in memory. Each prints one JSON object for bench.py.
#pragma once

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <string_view>

#include "exactmdp/model/model.hpp"

namespace exactmdp::bench {

/// The least wall time of up to five runs. No run starts after ten seconds, as in timing.py.
double best_seconds(const auto& work) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point first = Clock::now();
  auto best = Clock::duration::max();
  for (int run = 0; run < 5 && Clock::now() - first < std::chrono::seconds(10); ++run) {
    const Clock::time_point start = Clock::now();
    work();
    best = std::min(best, Clock::now() - start);
  }
  return std::chrono::duration<double>(best).count();
}

/// A garnet, a grid, or a dense model, each of whose 4 actions may lead to every state.
Model workload(std::string_view name, unsigned size);

/// Times solve_bounded() at tolerance 1e-6, and has verify() check the result once more.
void measure_bounded(const Model& model);

/// Writes the model's table as raw arrays, which array_models.py reads.
void write_arrays(const Model& model, const std::filesystem::path& folder);

/// Times one greedy sweep in doubles, and a plain read of memory on the same threads.
void measure_sweep(const Model& model);

/// Times FLINT's dense Dixon solve of the optimal policy's equations, and compares the values.
void measure_dixon(const Model& model);

}  // namespace exactmdp::bench
