#include "formats/prism/companions.hpp"

#include <algorithm>
#include <map>
#include <system_error>

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/format.h>

#include "exactmdp/formats/files.hpp"
#include "exactmdp/support/detail/wording.hpp"
#include "formats/positional_rows.hpp"
#include "formats/reading.hpp"
#include "formats/text_lines.hpp"

namespace exactmdp {
namespace {

namespace fs = std::filesystem;

/// Reads `0="init" 1="deadlock"`, and gives the list of states for each number.
std::map<std::uint64_t, std::vector<State>*> declare_labels(std::string_view text, Labels& labels) {
  std::map<std::uint64_t, std::vector<State>*> by_number;
  while (!text.empty()) {
    const std::size_t open = text.find("=\"");
    const std::size_t close = open == std::string_view::npos ? open : text.find('"', open + 2);
    if (close == std::string_view::npos)
      refuse(R"(the labels must be declared as PRISM does: 0="init" 1="deadlock" ...)");
    const std::uint64_t number = parse_count(text.substr(0, open), "a label's number");
    const std::string name(text.substr(open + 2, close - open - 2));
    if (!by_number.emplace(number, &labels[name]).second)
      refuse("label {} is declared twice", number);
    text = trimmed(text.substr(close + 1));
  }
  return by_number;
}

/// The name in a leading `# Reward structure "name"`, or nothing.
std::string stated_reward_name(const fs::path& path) {
  std::string name;
  read_file(path, [&](std::istream& in) {
    for (TextLines lines(in, "#");
         lines.next_any() && (lines.is_comment() || lines.text().empty());) {
      const std::string_view text = lines.text();
      const std::size_t open = text.find('"');
      if (text.find("Reward structure") == std::string_view::npos || open >= text.rfind('"'))
        continue;
      name = text.substr(open + 1, text.rfind('"') - open - 1);
      if (!is_utf8(name)) refuse_line(lines.number(), not_utf8_advice);
    }
  });
  return name;
}

/// The files in one folder whose names start alike, by their names once unpacked. Of several forms
/// of one file, the plain one comes first.
using Neighbours = std::map<std::string, std::vector<fs::path>>;

Neighbours neighbours_of(const fs::path& tra, const std::string& stem) {
  Neighbours neighbours;
  std::error_code failure;
  for (const auto& entry :
       fs::directory_iterator(tra.has_parent_path() ? tra.parent_path() : ".", failure)) {
    const fs::path name = entry.path().filename();
    if (name.string().starts_with(stem))
      neighbours[unpacked_name(name).string()].push_back(fs::path(tra).replace_filename(name));
  }
  if (failure)
    refuse("its folder cannot be searched for labels and rewards: {}", failure.message());
  for (auto& [name, forms] : neighbours) std::ranges::sort(forms);
  return neighbours;
}

/// Which reward structure of the model a file such as `m12.srew` is for: 0 if it has no number, and
/// nothing if it is not for `m.tra`, as when there is an `m1.tra` or an `m12.tra`.
std::optional<std::uint64_t> structure_number(const fs::path& name, const fs::path& model_name,
                                              const Neighbours& neighbours) {
  if (name.extension() != ".srew" && name.extension() != ".trew") return std::nullopt;
  std::string stem = model_name.stem().string();
  if (!name.stem().string().starts_with(stem)) return std::nullopt;
  const std::string digits = name.stem().string().substr(stem.size());
  if (digits.starts_with('0')) return std::nullopt;
  for (const char digit : digits) {
    stem += digit;
    if (neighbours.contains(stem + model_name.extension().string())) return std::nullopt;
  }
  return digits.empty() ? 0 : as_count(digits);
}

void add_reward_file(PrismRewardFiles& files, const fs::path& path) {
  (unpacked_name(path).extension() == ".srew" ? files.of_states : files.of_transitions) = path;
  const std::string stated = stated_reward_name(path);
  if (stated.empty()) return;
  if (!files.name.empty() && stated != files.name)
    refuse("{} and {} name different reward structures", printable(files.of_states.string()),
           printable(files.of_transitions.string()));
  files.name = stated;
}

}  // namespace

PrismCounts parse_prism_counts(std::string_view text) {
  std::vector<std::uint64_t> counts;
  const std::string word = boost::to_lower_copy(std::string(text));
  if (word == "mdp" || word == "dtmc" || word == "ctmc" || word == "ma")
    refuse("this is Storm's dialect of .tra, which is not read: export DRN from Storm instead");
  while (!text.empty() && counts.size() <= 4)
    counts.push_back(parse_count(take_word(text), "a count"));
  if (counts.size() == 2) return {.states = counts[0], .entries = counts[1]};
  if (counts.size() == 3) return {.states = counts[0], .choices = counts[1], .entries = counts[2]};
  throw InputError(counts.size() == 4 ? "four counts mean a POMDP; only MDP and DTMC are read"
                                      : "the first line must hold two counts, or three for an MDP");
}

PrismMove take_prism_move(std::string_view& text, const PrismCounts& counts) {
  const std::uint64_t state = parse_index(take_word(text), "the state", counts.states);
  const std::uint64_t choice = counts.choices ? parse_count(take_word(text), "the choice") : 0;
  return {state, choice, parse_index(take_word(text), "the successor", counts.states)};
}

Labels read_prism_labels(const fs::path& path, const PrismCounts& counts) {
  Labels labels;
  read_file(path, [&](std::istream& in) {
    TextLines lines(in, "#");
    if (!lines.next()) refuse("no labels are declared");
    const auto by_number =
        at_line(lines.number(), [&] { return declare_labels(lines.text(), labels); });
    while (lines.next()) {
      at_line(lines.number(), [&] {
        const std::size_t colon = lines.text().find(':');
        if (colon == std::string_view::npos) refuse(R"(a line must read "state: label ...")");
        const auto state =
            parse_index(trimmed(lines.text().substr(0, colon)), "the state", counts.states);
        for (std::string_view rest = trimmed(lines.text().substr(colon + 1)); !rest.empty();) {
          const std::uint64_t number = parse_count(take_word(rest), "a label's number");
          if (!by_number.contains(number)) refuse("label {} is not declared", number);
          by_number.at(number)->push_back(static_cast<State>(state));
        }
      });
    }
  });
  for (auto& [name, states] : labels) sort_and_merge(states);
  return labels;
}

PrismCompanions find_prism_companions(const fs::path& tra) {
  if (tra.empty()) return {};
  const fs::path model_name = unpacked_name(tra.filename());
  const std::string stem = model_name.stem().string();
  const Neighbours neighbours = neighbours_of(tra, stem);
  PrismCompanions companions;
  std::map<std::uint64_t, PrismRewardFiles> by_number;
  for (const auto& [name, forms] : neighbours) {
    if (name == stem + ".lab") {
      companions.labels = forms[0];
    } else if (const auto number = structure_number(name, model_name, neighbours)) {
      add_reward_file(by_number[*number], forms[0]);
    } else {
      continue;
    }
    for (std::size_t i = 1; i < forms.size(); ++i) {
      companions.notes.push_back(fmt::format("{} is read, and not {}", printable(forms[0].string()),
                                             printable(forms[i].string())));
    }
  }
  for (auto& [number, files] : by_number) {
    if (files.name.empty()) files.name = std::to_string(std::max<std::uint64_t>(number, 1));
    companions.rewards.push_back(files);
  }
  return companions;
}

}  // namespace exactmdp
