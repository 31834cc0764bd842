#include <utility>

#include "exactmdp/formats/detail/model_source.hpp"
#include "exactmdp/formats/detail/prism.hpp"
#include "exactmdp/support/detail/float_environment.hpp"
#include "formats/deadlocks.hpp"
#include "formats/foreign_files.hpp"
#include "formats/positional_rows.hpp"
#include "formats/prism/companions.hpp"
#include "formats/prism/rewards.hpp"
#include "formats/reading.hpp"
#include "formats/text_lines.hpp"

namespace exactmdp {
namespace {

/// Recent versions of PRISM open the file with `# Transitions (TYPE)`.
void refuse_other_model_type(std::string_view comment) {
  constexpr std::string_view opening = "# Transitions (";
  if (!comment.starts_with(opening) || !comment.ends_with(')')) return;
  require_mdp_or_chain(comment.substr(opening.size(), comment.size() - opening.size() - 1));
}

PrismCounts read_transition_counts(TextLines& lines) {
  while (lines.next_any() && (lines.is_comment() || lines.text().empty())) {
    at_line(lines.number(), [&] { refuse_other_model_type(lines.text()); });
  }
  if (lines.text().empty()) refuse("there is no line of counts");
  const PrismCounts counts =
      at_line(lines.number(), [&] { return parse_prism_counts(lines.text()); });
  if (counts.states == 0) refuse_line(lines.number(), "the model has no states");
  return counts;
}

/// Whether a comment opens one of the later sections of a `.pexp` file.
bool opens_other_section(std::string_view comment) {
  return comment == "# States" || comment == "# Labels" ||
         comment.starts_with("# Reward structure");
}

/// One line of transitions. Its texts last as long as the line.
struct TransitionLine {
  PrismMove move;
  std::string_view probability;
  std::string_view action;
};

TransitionLine parse_transition_line(std::string_view text, const PrismCounts& counts) {
  if (text.find(':') != std::string_view::npos)
    refuse(R"(this is PRISM's "rows" variant, which is not read: export without that option)");
  if (text.find('[') != std::string_view::npos)
    refuse("this is an interval model; only models with numbers are read");
  const PrismMove move = take_prism_move(text, counts);
  const std::string_view probability = take_word(text);
  const std::string_view action = take_word(text);
  if (!text.empty() || action.find_first_of("0123456789.") == 0) {
    throw InputError(counts.choices
                         ? R"(a line must read "state choice successor probability [action]")"
                         : R"(a line must read "state successor probability [action]")");
  }
  // In a Markov chain an action belongs to one transition, and names no choice.
  return {move, probability, counts.choices ? action : std::string_view()};
}

/// Such a line has the initial state in the successor's place, and dashes before it.
State parse_initial_line(std::string_view text, const PrismCounts& counts) {
  if (take_word(text) != "-" || (counts.choices && take_word(text) != "-"))
    refuse(R"(an initial state's line must start "{} state")", counts.choices ? "- -" : "-");
  return static_cast<State>(parse_index(take_word(text), "the initial state", counts.states));
}

class PrismReader {
 public:
  PrismReader(std::istream& in, const ReadOptions& options, const std::filesystem::path& path)
      : lines_(in, "#"),
        counts_(read_transition_counts(lines_)),
        companions_(find_prism_companions(path)),
        rows_(source_.builder),
        deadlocks_(options) {
    source_.notes = companions_.notes;
    source_.labels.emplace();
    if (!companions_.labels.empty())
      source_.labels = read_prism_labels(companions_.labels, counts_);
    source_.reward_names.clear();
    for (const PrismRewardFiles& files : companions_.rewards)
      source_.reward_names.push_back(files.name);
    if (const auto chosen = choose_reward(source_.reward_names, options))
      rewards_.read(companions_.rewards[*chosen], counts_);
  }

  ModelSource read() && {
    bool is_past_transitions = false;
    while (lines_.next_any()) {
      if (lines_.text().empty() || lines_.is_comment()) {
        is_past_transitions |=
            transitions_ == counts_.entries && opens_other_section(lines_.text());
      } else if (is_past_transitions) {
        refuse_line(lines_.number(), prism_combined_advice);
      } else {
        read_line(lines_.text(), lines_.number());
      }
    }
    end_choice();
    require_claimed("the count of transitions", counts_.entries, transitions_);
    require_claimed("the count of choices", counts_.choices.value_or(choices_), choices_);
    advance_to(counts_.states);
    rewards_.require_all_paid();
    label_initial_states();
    deadlocks_.report(source_);
    return std::move(source_);
  }

 private:
  void read_line(std::string_view text, Place place) {
    if (text.starts_with('-')) {
      initial_.push_back(at_line(place, [&] { return parse_initial_line(text, counts_); }));
      return;
    }
    const auto line = at_line(place, [&] { return parse_transition_line(text, counts_); });
    if (line.move[0] != rows_.state() || line.move[1] != rows_.choices()) end_choice();
    at_line(place, [&] { add_branch(line); });
  }

  void add_branch(const TransitionLine& line) {
    const auto [state, choice, next] = line.move;
    if (state < rows_.state()) refuse("the states must come in rising order");
    ++transitions_;
    advance_to(state);
    if (choice != rows_.choices())
      refuse("a state's choices must be numbered from 0, in rising order and without gaps");
    if (branches_.empty()) action_ = line.action;
    if (line.action != action_)
      refuse("the choice is named both {} and {}", quote(action_), quote(line.action));
    branches_.push_back({.next = next,
                         .probability = source_.builder.add_number(line.probability),
                         .line = lines_.number()});
  }

  /// A choice's rewards can be told only once all its lines are known.
  void end_choice() {
    if (branches_.empty()) return;
    rows_.start_choice(action_, rewards_.pay(rows_.state(), rows_.choices(), branches_));
    for (const PrismBranch& branch : branches_)
      rows_.add(branch.next, branch.probability, branch.line, branch.reward);
    branches_.clear();
    ++choices_;
  }

  /// Ends the states before this one. They cost memory that no line of the file pays for.
  void advance_to(std::uint64_t state) {
    if (state > 2 * transitions_ + max_unmentioned_states)
      refuse("{} states are claimed, far more than {} transitions can reach", state, transitions_);
    while (rows_.state() < state) {
      if (rows_.choices() == 0) {
        PrismBranch loop{.next = rows_.state()};
        const NumberId reward = rewards_.pay(rows_.state(), 0, {&loop, 1});
        deadlocks_.repair(rows_, source_.builder.intern_sum(reward, loop.reward), lines_.number());
      }
      rows_.end_state(lines_.number());
    }
  }

  void label_initial_states() {
    if (initial_.empty() && companions_.labels.empty()) initial_ = {0};
    if (initial_.empty()) return;
    sort_and_merge(initial_);
    std::vector<State>& labelled = (*source_.labels)["init"];
    if (!labelled.empty() && labelled != initial_)
      refuse("this file and its .lab file give different initial states");
    labelled = initial_;
  }

  TextLines lines_;
  PrismCounts counts_;
  PrismCompanions companions_;
  ModelSource source_;
  PositionalRows rows_;
  Deadlocks deadlocks_;
  PrismRewards rewards_{source_.builder};
  std::vector<State> initial_;
  std::string action_;                 // Of the open choice.
  std::vector<PrismBranch> branches_;  // Of the open choice.
  std::uint64_t transitions_ = 0;
  std::uint64_t choices_ = 0;
};

}  // namespace

ModelFile read_prism_model(std::istream& in, const ReadOptions& options,
                           const std::filesystem::path& path) {
  const DefaultFloatEnvironment environment;
  return finish_model(PrismReader(in, options, path).read(), options);
}

}  // namespace exactmdp
