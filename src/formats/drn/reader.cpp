#include <algorithm>
#include <map>
#include <set>

#include <boost/algorithm/string/split.hpp>

#include "formats/other_tools.hpp"
#include "formats/positional_rows.hpp"
#include "formats/reading.hpp"
#include "formats/text_lines.hpp"

namespace exactmdp {
namespace {

constexpr std::size_t max_reward_line_length = 1 << 20;

/// What comes before `@model`.
struct DrnHeader {
  std::string type;
  std::string reward_line;  ///< With its blanks.
  std::optional<std::uint64_t> states;
  std::optional<std::uint64_t> choices;
  std::map<std::string, std::string, std::less<>> placeholders;
};

/// Reads one line of a section: the rest of its first line, or a later one.
void read_section_line(DrnHeader& header, std::string_view section, std::string_view text) {
  if (section == "@type") {
    require_mdp_or_chain(text);
    header.type = text;
  } else if (section == "@value_type") {
    if (text == "double" || text == "rational") return;
    refuse("the value type is {}; only double and rational are read", quote(text));
  } else if (section == "@parameters") {
    refuse("the model is parametric; only models with numbers are read");
  } else if (section == "@reward_models") {
    if (text.size() > max_reward_line_length)
      refuse("the rewards' names are longer than the limit of {} bytes", max_reward_line_length);
    header.reward_line = text;
  } else if (section == "@nr_states") {
    header.states = parse_count(text, "the number of states");
  } else if (section == "@nr_choices") {
    header.choices = parse_count(text, "the number of choices");
  } else if (section == "@placeholders" && text.find(':') != text.npos) {
    const std::string name(*take_until(text, ':'));
    parse_number(text);  // A fault is reported where it stands.
    header.placeholders[name] = text;
  } else {
    refuse("{} belongs to no section of a DRN header, such as @type or @nr_states", quote(text));
  }
}

DrnHeader read_drn_header(TextLines& lines) {
  DrnHeader header;
  std::string section;
  std::set<std::string> seen;
  while (lines.next() && lines.text() != "@model") {
    std::string_view text = lines.text();
    if (text.starts_with('@')) {
      section = text.substr(0, text.find_first_of(": \t"));
      if (!seen.insert(section).second)
        refuse_line(lines.number(), "{} comes twice", quote(section));
      text = trimmed(text.substr(section.size()));
      if (text.starts_with(':')) text = trimmed(text.substr(1));
      if (text.empty()) continue;
    } else if (section == "@reward_models") {
      text = lines.untrimmed();
    }
    at_line(lines.number(), [&] { read_section_line(header, section, text); });
    if (section != "@placeholders") section.clear();
  }
  if (header.type.empty()) refuse("there is no @type");
  if (!header.states) refuse("there is no @nr_states");
  if (lines.text() != "@model") refuse("there is no @model");
  return header;
}

/// How many rewards a line's `[r1, r2, ...]` holds.
std::size_t count_rewards(std::string_view line) {
  const std::size_t open = line.find('[');
  if (open == std::string_view::npos) return 0;
  return std::ranges::count(line.substr(open, line.find(']') - open), ',') + 1;
}

/// Storm ends each name with a blank, so that an extra blank is a reward without a name. Blanks
/// count for that only if the first state has more rewards than there are words.
std::vector<std::string> name_rewards(std::string_view line, std::size_t first_state_count) {
  std::vector<std::string> words;
  for (std::string_view rest = trimmed(line); !rest.empty();) words.emplace_back(take_word(rest));
  if (first_state_count <= words.size()) return words;
  std::vector<std::string> names;
  if (line.ends_with('\r')) line.remove_suffix(1);
  boost::split(names, line, [](char c) { return c == ' ' || c == '\t'; });
  while (names.size() > first_state_count && names.back().empty()) names.pop_back();
  return names.size() == first_state_count ? names : words;
}

/// The text before a `//` that starts a word.
std::string_view without_comment(std::string_view text) {
  for (std::size_t i = text.find("//", 1); i != std::string_view::npos;
       i = text.find("//", i + 1)) {
    if (text[i - 1] == ' ' || text[i - 1] == '\t') return trimmed(text.substr(0, i));
  }
  return trimmed(text);
}

class DrnReader {
 public:
  DrnReader(std::istream& in, const ReadOptions& options) : lines_(in, "//"), rows_(options) {
    lines_.next();
    source_.reward_names =
        name_rewards(header_.reward_line, count_rewards(without_comment(lines_.text())));
    if (!source_.reward_names.empty()) {
      chosen_reward_ = choose_reward(source_.reward_names, options);
    } else if (options.reward || !options.target) {
      chosen_reward_ = 0;  // A blank list names one reward "", if any line has one.
    }
  }

  ModelSource read() && {
    for (; !lines_.text().empty(); lines_.next()) {
      std::string_view rest = lines_.text();
      const std::string_view keyword = take_word(rest);
      if (keyword == "state") end_state();
      at_line(lines_.number(), [&] {
        if (keyword == "state") return read_state(rest);
        if (keyword == "action") return read_action(without_comment(rest));
        read_successor(without_comment(lines_.text()));
      });
    }
    end_state();
    require_claimed("@nr_states", *header_.states, rows_.state());
    require_claimed("@nr_choices", header_.choices.value_or(choices_), choices_);
    return rows_.finish();
  }

 private:
  void end_state() {
    if (state_line_ != 0) at_line(state_line_, [&] { rows_.end_state(state_line_); });
  }

  /// What a text such as `$0` stands for. A number stands for itself.
  [[nodiscard]] std::string_view resolved(std::string_view text) const {
    if (text.starts_with('[')) refuse(interval_advice);
    if (!text.starts_with('$')) return text;
    const auto place = header_.placeholders.find(text);
    if (place == header_.placeholders.end()) refuse("there is no placeholder {}", quote(text));
    return place->second;
  }

  /// Takes `[r1, r2, ...]` off the text if it starts so, and gives the chosen reward.
  /// As in Storm, those that a short list leaves out are 0.
  NumberId take_rewards(std::string_view& text) {
    if (!text.starts_with('[')) return no_reward;
    const std::optional<std::string_view> opened = take_until(text, ']');
    if (!opened) refuse("the list of rewards has no ]");
    std::string_view list = opened->substr(1);
    if (list.empty()) return no_reward;
    if (source_.reward_names.empty()) source_.reward_names.emplace_back();
    const std::size_t count = static_cast<std::size_t>(std::ranges::count(list, ',')) + 1;
    if (count > source_.reward_names.size())
      refuse("there are {} rewards, and @reward_models names {}", count,
             source_.reward_names.size());
    if (!chosen_reward_ || *chosen_reward_ >= count) return no_reward;
    for (std::size_t i = 0; i < *chosen_reward_; ++i) take_until(list, ',');
    return source_.builder.add_number(resolved(trimmed(list.substr(0, list.find(',')))));
  }

  static std::string_view take_label(std::string_view& text) {
    if (!text.starts_with('"')) return take_word(text);
    const std::size_t close = text.find('"', 1);
    if (close == std::string_view::npos) refuse("a label's quote is not closed");
    const std::string_view label = text.substr(1, close - 1);
    text = trimmed(text.substr(close + 1));
    return label;
  }

  void read_state(std::string_view text) {
    if (parse_index(take_word(text), "the state", *header_.states) != rows_.state())
      refuse("state {} must come next", rows_.state());

    state_line_ = lines_.number();
    state_reward_ = take_rewards(text);
    const auto state = static_cast<State>(rows_.state());
    while (!text.empty() && !text.starts_with("//")) {
      if (text.starts_with('[')) refuse("a state's rewards must come before its labels");
      std::vector<State>& states = (*source_.labels)[std::string(take_label(text))];
      if (states.empty() || states.back() != state) states.push_back(state);
    }
  }

  void read_action(std::string_view text) {
    if (state_line_ == 0) refuse("an action comes before any state");
    if (header_.type == "DTMC" && rows_.choices() > 0)
      refuse("a DTMC has one action in each state");
    const std::string_view name = trimmed(text.substr(0, text.find('[')));

    text = trimmed(text.substr(name.size()));
    const NumberId reward = source_.builder.intern_sum(state_reward_, take_rewards(text));
    // What follows are the choice's labels, which Storm does not read either.
    if (text.starts_with('[')) refuse("the action has two lists of rewards");
    rows_.start_choice(name == "__NOLABEL__" ? "" : name, reward);
    ++choices_;
  }

  void read_successor(std::string_view text) {
    const std::optional<std::string_view> next = take_until(text, ':');
    if (!next)
      refuse(R"({} is neither a state, an action nor "successor : probability")", quote(text));
    if (rows_.choices() == 0 && header_.type == "DTMC") read_action("");
    if (rows_.choices() == 0) refuse("a successor comes before any action");
    const NumberId probability = source_.builder.add_number(resolved(text));
    rows_.add({parse_index(*next, "the successor", *header_.states), probability, no_reward,
               lines_.number()});
  }

  TextLines lines_;
  DrnHeader header_ = read_drn_header(lines_);
  PositionalRows rows_;
  ModelSource& source_ = rows_.source;
  std::optional<std::size_t> chosen_reward_;
  Place state_line_ = 0;
  std::uint64_t choices_ = 0;
  NumberId state_reward_ = no_reward;
};

}  // namespace

ModelFile read_drn_model(std::istream& in, const ReadOptions& options) {
  const DefaultFloatEnvironment environment;
  return finish_model(DrnReader(in, options).read(), options);
}

}  // namespace exactmdp
