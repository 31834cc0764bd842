#include "exactmdp/number/detail/fraction_printer.hpp"

#include <gtest/gtest.h>

namespace exactmdp {
namespace {

TEST(FractionPrinter, AgreesWithThePlainPrinterWhateverItRemembers) {
  FractionPrinter print;
  for (int i = 0; i < 3000; ++i) {
    const Extended x = (i - 1500) * power(3, -(i / 3));
    ASSERT_EQ(print(x), to_text(x));
  }
  EXPECT_EQ(print(Extended::infinity(-1)), "-inf");
}

}  // namespace
}  // namespace exactmdp
