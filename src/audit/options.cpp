#include "exactmdp/audit/options.hpp"

#include "exactmdp/errors.hpp"
#include "exactmdp/number/print.hpp"

namespace exactmdp {

Rational tolerance_of(const AuditOptions& options) {
  return options.tolerance.value_or(fraction(1, 1'000'000));
}

Question question_of(const AuditOptions& options) {
  return {.criterion = options.criterion, .horizon = options.horizon};
}

void validate(const AuditOptions& options) {
  const auto require = [](bool holds, const std::string& message) {
    if (!holds) throw InputError(message);
  };
  require(tolerance_of(options) >= 0, "the tolerance must not be negative");
  require(options.cases <= max_audit_cases, "an audit takes at most 1000000 cases");
  require(options.timeout.count() > 0, "the timeout must be positive");
  require(options.shrink_time.count() >= 0, "the time for shrinking must not be negative");

  const Rational& least = options.min_discount;
  const Rational& most = options.max_discount;
  const Rational usual_most = AuditOptions{}.max_discount;
  require(least >= 0, "the smallest discount must not be negative");
  require(
      most < 1 || (most == 1 && (least == 1 || options.horizon)),
      "the largest discount must be below 1; " + spelt_option("undiscounted") + " adds discount 1");
  require(least <= most || (least == 1 && most == usual_most),
          "the smallest discount must not exceed the largest");
  require(options.beyond_doubles || (to_exact_decimal(least) && to_exact_decimal(most)),
          "the limits on the discount must be decimals, since they are sent as JSON numbers");

  const bool is_average = options.criterion == Criterion::average;
  const std::uint64_t steps = options.horizon.value_or(1);
  require(1 <= steps && steps <= max_audit_horizon, "an audit's horizon must be from 1 to 100");
  require(!is_average || !options.horizon, "the average reward has no horizon");
  require(!is_average || options.parts != AnswerParts::q_values,
          "the average reward has no Q-values");
  require(!is_average || least == 1 || (least == 0 && most == usual_most),
          "the average reward has no discount to limit");
  require(options.undiscounted == Undiscounted::none || !(is_average || options.horizon),
          spelt_option("undiscounted") + " is for the total reward without a horizon");
  require(!options.unichain || (is_average && !options.terminal_states),
          spelt_flag("unichain") + " is for the average reward, without terminal states");
}

}  // namespace exactmdp
