#include <cfenv>
#include <sstream>

#include <gmock/gmock.h>

#include "exactmdp/formats/csv.hpp"
#include "exactmdp/formats/json_model.hpp"
#include "exactmdp/formats/solution.hpp"

#ifdef __SSE2_MATH__
#include <pmmintrin.h>
#endif

namespace exactmdp::test {
namespace {

/// Passes subnormal numbers, and numbers that need rounding, through readers and writers.
std::string files_as_rewritten(const Solution& solution) {
  std::istringstream table(
      "state,action,next,probability,reward\n"
      "0.0,a,1.0,0.3333333333333333,4e-320\n0.0,a,,0.6666666666666666,0.1\n1.0,a,1.0,1,-1e-310\n");
  const Model model = read_csv_model(table, {.discount = fraction(1, 2)}).model;
  std::stringstream saved;
  write_json_solution(saved, model, solution);
  std::ostringstream out;
  write_json_model(out, model);
  write_csv_answer(out, model, read_json_solution(saved, model));
  return out.str();
}

TEST(FloatEnvironment, ChangesNoFileAndIsRestored) {
  const Solution solution{.values = PackedValues::of_doubles({5e-324, 0.1, 0}),
                          .policy = {0, 1, 2},
                          .accuracy = Accuracy::bounded};
  const std::string usual = files_as_rewritten(solution);
  ASSERT_THAT(usual, ::testing::HasSubstr("0,5e-324,"));
  std::fenv_t callers{};
  std::fegetenv(&callers);
  std::fesetround(FE_UPWARD);
#ifdef __SSE2_MATH__
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
  _MM_SET_DENORMALS_ZERO_MODE(_MM_DENORMALS_ZERO_ON);
#endif
  const std::string disturbed = files_as_rewritten(solution);
  const int rounding = std::fegetround();
  std::fesetenv(&callers);
  EXPECT_EQ(disturbed, usual);
  EXPECT_EQ(rounding, FE_UPWARD);
}

}  // namespace
}  // namespace exactmdp::test
