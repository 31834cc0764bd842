#include <map>
#include <set>
#include <unordered_map>

#include <boost/algorithm/string/case_conv.hpp>

#include "exactmdp/formats/files.hpp"
#include "formats/other_tools.hpp"
#include "formats/prism/companions.hpp"
#include "formats/prism/rewards.hpp"
#include "formats/text_lines.hpp"

namespace exactmdp::prism {
namespace {

/// The most states that a `.tra` file may claim beyond the two that each transition can mention.
constexpr std::uint64_t max_unmentioned_states = 10'000;

/// The first line of a `.tra`, `.srew` or `.trew` file.
struct Counts {
  std::uint64_t states = 0;
  std::optional<std::uint64_t> choices;  // A Markov chain has none.
  std::uint64_t entries = 0;
};

Counts parse_counts(std::string_view text) {
  const std::string word = boost::to_lower_copy(std::string(text));
  if (word == "mdp" || word == "dtmc" || word == "ctmc" || word == "ma")
    refuse("this is Storm's dialect of .tra, which is not read: export DRN from Storm instead");
  std::vector<std::uint64_t> counts;
  while (!text.empty() && counts.size() <= 4)
    counts.push_back(parse_count(take_word(text), "a count"));
  if (counts.size() == 2) return {.states = counts[0], .entries = counts[1]};
  if (counts.size() == 3) return {.states = counts[0], .choices = counts[1], .entries = counts[2]};
  if (counts.size() == 4) refuse("four counts mean a POMDP; only MDP and DTMC are read");
  refuse("the first line must hold two counts, or three for an MDP");
}

/// Takes `s k t` or, in a Markov chain, `s t` off a line.
Move take_move(std::string_view& text, const Counts& counts) {
  const std::uint64_t state = parse_index(take_word(text), "the state", counts.states);
  const std::uint64_t choice = counts.choices ? parse_count(take_word(text), "the choice") : 0;
  return {state, choice, parse_index(take_word(text), "the successor", counts.states)};
}

/// Reads a `.lab` file: `0="init" 1="deadlock"`, and then lines such as `7: 0 1`.
void read_labels(std::istream& in, std::uint64_t states, Labels& labels) {
  std::map<std::uint64_t, std::vector<State>*> by_number;
  const auto declare = [&](std::string_view text) {
    while (!text.empty()) {
      const std::size_t open = text.find("=\"");
      const std::size_t close = open == text.npos ? open : text.find('"', open + 2);
      if (close == text.npos)
        refuse(R"(the labels must be declared as PRISM does: 0="init" 1="deadlock" ...)");
      const std::uint64_t number = parse_count(text.substr(0, open), "a label's number");
      const std::string name(text.substr(open + 2, close - open - 2));
      if (!by_number.emplace(number, &labels[name]).second)
        refuse("label {} is declared twice", number);
      text = trimmed(text.substr(close + 1));
    }
  };
  const auto label_state = [&](std::string_view text) {
    const auto state_text = take_until(text, ':');
    if (!state_text) refuse(R"(a line must read "state: label ...")");
    const auto state = static_cast<State>(parse_index(*state_text, "the state", states));
    while (!text.empty()) {
      const std::uint64_t number = parse_count(take_word(text), "a label's number");
      if (!by_number.contains(number)) refuse("label {} is not declared", number);
      by_number.at(number)->push_back(state);
    }
  };
  TextLines lines(in, "#");
  if (!lines.next()) refuse("no labels are declared");
  lines.parse(declare);
  while (lines.next()) lines.parse(label_state);
}

/// Reads a reward file's counts, then calls `read_entry(text, line)` on each line.
void read_rewards(const std::filesystem::path& path, const Counts& expected,
                  const auto& read_entry) {
  if (path.empty()) return;
  read_file(path, [&](std::istream& in) {
    TextLines lines(in, "#");
    if (!lines.next()) refuse("there is no line of counts");
    const Counts counts = lines.parse(parse_counts);
    if (counts.states != expected.states || counts.choices != expected.choices)
      refuse_line(lines.number(),
                  "these counts are not the model's, so the file is another model's");
    std::uint64_t entries = 0;
    for (; lines.next(); ++entries)
      lines.parse([&](std::string_view text) { read_entry(text, lines.number()); });
    require_claimed("the count of rewards", counts.entries, entries);
  });
}

/// Recent versions of PRISM open the file with `# Transitions (TYPE)`.
void refuse_other_model_type(std::string_view comment) {
  constexpr std::string_view opening = "# Transitions (";
  if (!comment.starts_with(opening) || !comment.ends_with(')')) return;
  require_mdp_or_chain(comment.substr(opening.size(), comment.size() - opening.size() - 1));
}

/// Whether a comment opens one of the later sections of a `.pexp` file.
bool opens_other_section(std::string_view comment) {
  return comment == "# States" || comment == "# Labels" ||
         comment.starts_with("# Reward structure");
}

class TraReader {
 public:
  TraReader(std::istream& in, const ReadOptions& options) : lines_(in, "#"), options_(options) {}

  ModelSource read(const std::filesystem::path& path) && {
    while (lines_.next_any() && lines_.is_blank_or_comment()) lines_.parse(refuse_other_model_type);
    if (lines_.text().empty()) refuse("there is no line of counts");
    counts_ = lines_.parse(parse_counts);
    if (counts_.states == 0) refuse_line(lines_.number(), "the model has no states");
    const Companions companions = find_companions(path);
    read_companions(companions);

    for (bool is_past_transitions = false; lines_.next_any();) {
      if (lines_.is_blank_or_comment()) {
        is_past_transitions |=
            transitions_ == counts_.entries && opens_other_section(lines_.text());
      } else if (is_past_transitions) {
        refuse_line(lines_.number(), prism_combined_advice);
      } else if (lines_.text().starts_with('-')) {
        lines_.parse([this](std::string_view text) { read_initial_state(text); });
      } else {
        read_transition();
      }
    }
    end_choice();
    require_claimed("the count of transitions", counts_.entries, transitions_);
    require_claimed("the count of choices", counts_.choices.value_or(choices_), choices_);
    advance_to(counts_.states);
    transition_rewards_->require_all_paid();
    if (initial_.empty() && companions.labels.empty()) initial_ = {0};
    if (!initial_.empty()) label_initial_states();
    return rows_.finish();
  }

 private:
  /// One line of transitions. Its texts last as long as the line.
  struct Transition {
    Move move;
    std::string_view probability;
    std::string_view action;
  };

  void read_companions(const Companions& companions) {
    ModelSource& source = rows_.source;
    source.notes = companions.notes;
    if (!companions.labels.empty()) {
      read_file(companions.labels,
                [&](std::istream& in) { read_labels(in, counts_.states, *source.labels); });
    }
    for (const RewardFiles& files : companions.rewards) source.reward_names.push_back(files.name);
    const auto chosen = choose_reward(source.reward_names, options_);
    const RewardFiles files = chosen ? companions.rewards[*chosen] : RewardFiles();
    read_rewards(files.of_states, {.states = counts_.states}, [&](std::string_view text, Place) {
      const std::uint64_t state = parse_index(take_word(text), "the state", counts_.states);
      if (!state_rewards_.emplace(state, builder_.add_number(text)).second)
        refuse("this reward is given twice");
    });
    std::vector<ListedReward> listed;
    read_rewards(files.of_transitions, counts_, [&](std::string_view text, Place line) {
      const Move move = take_move(text, counts_);
      listed.push_back({.move = move, .reward = builder_.add_number(text), .line = line});
    });
    transition_rewards_.emplace(printable(files.of_transitions.string()), std::move(listed),
                                !counts_.choices, builder_);
  }

  /// Such a line has the initial state in the successor's place, and dashes before it.
  void read_initial_state(std::string_view text) {
    if (take_word(text) != "-" || (counts_.choices && take_word(text) != "-"))
      refuse(R"(an initial state's line must start "{} state")", counts_.choices ? "- -" : "-");
    initial_.insert(parse_index(take_word(text), "the initial state", counts_.states));
  }

  [[nodiscard]] Transition parse_transition(std::string_view text) const {
    if (text.find(':') != text.npos)
      refuse(R"(this is PRISM's "rows" variant, which is not read: export without that option)");
    if (text.find('[') != text.npos) refuse(interval_advice);
    const Move move = take_move(text, counts_);
    const std::string_view probability = take_word(text);
    const std::string_view action = take_word(text);
    if (!text.empty() || action.find_first_of("0123456789.") == 0) {
      refuse(R"(a line must read "state {}successor probability [action]")",
             counts_.choices ? "choice " : "");
    }
    // In a Markov chain an action belongs to one transition, and names no choice.
    return {move, probability, counts_.choices ? action : std::string_view()};
  }

  void read_transition() {
    const Transition line = lines_.parse([this](auto text) { return parse_transition(text); });
    if (line.move[0] != rows_.state() || line.move[1] != rows_.choices()) end_choice();
    at_line(lines_.number(), [&] { add_branch(line); });
  }

  void add_branch(const Transition& line) {
    const auto [state, choice, next] = line.move;
    if (state < rows_.state()) refuse("the states must come in rising order");
    ++transitions_;
    advance_to(state);
    if (choice != rows_.choices())
      refuse("a state's choices must be numbered from 0, in rising order and without gaps");
    if (branches_.empty()) action_ = line.action;
    if (line.action != action_)
      refuse("the choice is named both {} and {}", quote(action_), quote(line.action));
    branches_.push_back({next, builder_.add_number(line.probability), no_reward, lines_.number()});
  }

  /// Sets the rewards of the next choice's branches, and returns what it pays whatever happens.
  NumberId pay(std::span<Branch> branches) {
    const auto listed = state_rewards_.find(rows_.state());
    return builder_.intern_sum(listed == state_rewards_.end() ? no_reward : listed->second,
                               transition_rewards_->pay(rows_.state(), rows_.choices(), branches));
  }

  /// A choice's rewards can be told only once all its lines are known.
  void end_choice() {
    if (branches_.empty()) return;
    rows_.start_choice(action_, pay(branches_));
    for (const Branch& branch : branches_) rows_.add(branch);
    branches_.clear();
    ++choices_;
  }

  /// Ends the states before this one. They cost memory that no line of the file pays for.
  void advance_to(std::uint64_t state) {
    if (state > 2 * transitions_ + max_unmentioned_states)
      refuse("{} states are claimed, far more than {} transitions can reach", state, transitions_);
    while (rows_.state() < state) {
      if (rows_.choices() == 0) {
        Branch loop{.next = rows_.state()};
        const NumberId reward = pay({&loop, 1});
        rows_.repair_deadlock(builder_.intern_sum(reward, loop.reward), lines_.number());
      }
      rows_.end_state(lines_.number());
    }
  }

  void label_initial_states() {
    std::vector<State>& labelled = (*rows_.source.labels)["init"];
    if (!labelled.empty() && std::set(labelled.begin(), labelled.end()) != initial_)
      refuse("this file and its .lab file give different initial states");
    labelled.assign(initial_.begin(), initial_.end());
  }

  TextLines lines_;
  const ReadOptions& options_;
  PositionalRows rows_{options_};
  ModelBuilder& builder_ = rows_.source.builder;
  Counts counts_;
  std::unordered_map<std::uint64_t, NumberId> state_rewards_;
  std::optional<TransitionRewards> transition_rewards_;
  std::set<State> initial_;
  std::string action_;            // Of the open choice.
  std::vector<Branch> branches_;  // Of the open choice.
  std::uint64_t transitions_ = 0;
  std::uint64_t choices_ = 0;
};

}  // namespace
}  // namespace exactmdp::prism

exactmdp::ModelFile exactmdp::read_prism_model(std::istream& in, const ReadOptions& options,
                                               const std::filesystem::path& path) {
  const DefaultFloatEnvironment environment;
  return finish_model(prism::TraReader(in, options).read(path), options);
}
