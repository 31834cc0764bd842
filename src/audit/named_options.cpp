#include <vector>

#include "audit/names.hpp"
#include "exactmdp/audit/options.hpp"

namespace exactmdp {
namespace {

/// Sets a member to what `parse` makes of the text.
auto parsed(auto AuditOptions::* member, auto parse) {
  return [=](AuditOptions& options, const std::string& text) { options.*member = parse(text); };
}

auto turned_on(bool AuditOptions::* member) {
  return parsed(member, [](const std::string& /*text*/) { return true; });
}

template <class Enum>
auto one_of(std::span<const char* const> names) {
  return [=](const std::string& text) { return enumerator_named<Enum>(names, text); };
}

Seconds parse_seconds(const std::string& text) {
  return Seconds(nearest_double(parse_extended(text)));
}

}  // namespace

std::span<const NamedAuditOption> named_audit_options() {
  using O = AuditOptions;
  static const std::vector<NamedAuditOption> table{
      {"step", "{backup,greedy,evaluation,improvement,stopping}",
       "Audit one step, and not a whole solver", parsed(&O::step, one_of<Step>(step_names))},
      {"laws-only", "", "Of a backup, ask only for contraction and monotonicity",
       [](O& options, const std::string& /*text*/) {
         options.laws = {Law::contraction, Law::monotonicity};
       }},
      {"tolerance", "EPS",
       "The largest absolute error that passes (default: 1e-6, or as a model was saved)",
       parsed(&O::tolerance, parse_number)},
      {"relative", "", "Take the tolerance as a share of each right value",
       turned_on(&O::relative)},
      {"states", "{all,reachable,start}", "Give each model a start, and judge only these states",
       parsed(&O::states, parse_judged_states)},
      {"precision", "{double,single}", "Pose only what is fair to these floats (default: double)",
       parsed(&O::precision, one_of<Precision>(precision_names))},
      {"state-rewards", "", "Pose only rewards that depend on the state alone",
       turned_on(&O::state_rewards)},
      {"seed", "N", "Chooses the random models (default: 1)",
       parsed(&O::seed, count_between<std::uint64_t>(0, UINT64_MAX))},
      {"cases", "N", "How many random models follow the traps (default: 200)",
       parsed(&O::cases, count_between(0U, max_audit_cases))},
      {"only", "{values,policy,q-values}", "Judge this part alone",
       parsed(&O::parts, parse_answer_parts)},
      {"criterion", "{total,average}", "Ask for the total reward, or the long-run reward per step",
       parsed(&O::criterion, parse_criterion)},
      {"unichain", "",
       "For the average, pose only models where every policy has one recurrent class",
       turned_on(&O::unichain)},
      {"horizon", "N", "Ask for the total over so many steps",
       parsed(&O::horizon, count_between<std::uint64_t>(1, max_audit_horizon))},
      {"temperature", "T", "Ask for the soft values at this temperature",
       parsed(&O::temperature, parse_number)},
      {"min-discount", "G", "The smallest discount (default: 0); 1 poses discount 1 alone",
       parsed(&O::min_discount, parse_number)},
      {"max-discount", "G", "The largest discount below 1 (default: 0.999)",
       parsed(&O::max_discount, parse_number)},
      {"undiscounted", "{proper,finite,any}",
       "Add discount 1: where every policy ends, where values are finite, or anywhere",
       parsed(&O::undiscounted, one_of<Undiscounted>(undiscounted_names))},
      {"terminal-states", "", "Add terminal states and ended episodes",
       turned_on(&O::terminal_states)},
      {"uneven-actions", "", "Add states that differ in their number of actions",
       turned_on(&O::uneven_actions)},
      {"minimize", "", "Add models whose objective is min", turned_on(&O::minimize)},
      {"beyond-doubles", "", "Add probabilities such as \"1/3\", and rewards of any size",
       turned_on(&O::beyond_doubles)},
      {"timeout", "SECONDS", "For each answer (default: 20)", parsed(&O::timeout, parse_seconds)},
      {"shrink-time", "SECONDS", "For shrinking each finding (default: 30)",
       parsed(&O::shrink_time, parse_seconds)},
      {"fail-fast", "", "Stop at the first new finding", turned_on(&O::fail_fast)},
      {"replay", "DIR", "Pose only the models that are saved there, or one such file",
       parsed(&O::replay, std::identity())},
      {"known", "DIR",
       "Expect the findings that are saved there, and fail on others, or if they grow",
       parsed(&O::known, std::identity())}};
  return table;
}

}  // namespace exactmdp
