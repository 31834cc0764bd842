// Usage: exactmdp_bench arrays|bounded|sweep|dixon garnet|grid|dense SIZE [FOLDER]
#include <cstdio>
#include <string>
#include <vector>

#include "measurements.hpp"

int main(int argc, char** argv) {
  using namespace exactmdp;
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() < 3) {
    std::fputs("This program is a part of `./run bench`.\n", stderr);
    return 2;
  }
  const auto size = static_cast<unsigned>(std::stoul(words[2]));
  const Model model = bench::workload(words[1], size);
  if (words[0] == "sweep") {
    bench::measure_sweep(model);
  } else if (words[0] == "dixon") {
    bench::measure_dixon(model);
  } else if (words[0] == "arrays") {
    bench::write_arrays(model, words.at(3));
  } else {
    bench::measure_bounded(model);
  }
}
