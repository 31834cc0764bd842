// Prints the lines that properties/formal/ExactMdp/Rounding/Replay.lean reads.
#include "tests/rounding/print/replayed_cases.hpp"

int main() {
  for (const auto& [call, results] : exactmdp::test::rounding::replayed_cases())
    fmt::print("{} ={}\n", call, results);
}
