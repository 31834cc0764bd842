#include "python/numbering.hpp"

#include <charconv>

#include <fmt/format.h>

#include "exactmdp/formats/answer.hpp"
#include "exactmdp/model/detail/normal_form.hpp"
#include "exactmdp/support/detail/wording.hpp"

namespace exactmdp::python {
namespace {

/// The number of which a name is the plain spelling.
std::optional<std::int64_t> number_spelt(const std::string& name) {
  constexpr std::size_t most_digits = 18;
  std::int64_t number = -1;
  std::from_chars(name.data(), name.data() + name.size(), number);
  const bool is_plain = number >= 0 && name.size() <= most_digits && std::to_string(number) == name;
  return is_plain ? std::optional(number) : std::nullopt;
}

/// The two things that a user may mean by a state. The index is built only if it is needed.
class StateFinder {
 public:
  explicit StateFinder(const Model& model) : model_(model) {}

  std::optional<State> named(const std::string& name) {
    if (!index_) index_.emplace(model_);
    try {
      return index_->state(name);
    } catch (const MisfitError&) {
      return std::nullopt;
    }
  }

  std::optional<State> named(std::int64_t number) {
    return model_.shape().state_names.empty() ? at(number) : named(std::to_string(number));
  }

  [[nodiscard]] std::optional<State> at(std::int64_t position) const {
    if (position < 0 || position >= model_.visible_state_count()) return std::nullopt;
    return static_cast<State>(position);
  }

 private:
  const Model& model_;
  std::optional<NameIndex> index_;
};

[[noreturn]] void refuse_state(py::handle given) {
  const bool is_name = py::isinstance<py::str>(given);
  throw InputError("the model has no state " + (is_name ? quote(text_of(given)) : text_of(given)));
}

/// Whether integer labels name the states, as in a file with states 1 to n, or count them.
bool are_names(StateFinder& finder, const std::vector<std::int64_t>& numbers,
               std::string_view part) {
  const auto all = [&](const auto& holds) { return std::ranges::all_of(numbers, holds); };
  if (!all([&](std::int64_t n) { return finder.named(n).has_value(); })) return false;
  const bool may_count = std::ranges::count(numbers, 0) > 0 &&
                         all([&](std::int64_t n) { return finder.at(n).has_value(); });
  if (may_count && !all([&](std::int64_t n) { return finder.named(n) == finder.at(n); })) {
    throw InputError(
        fmt::format("the labels of the {} may be the states' names or their positions, which "
                    "differ: give the names as strings, or give a list",
                    part));
  }
  return true;
}

StateEntries by_label(const Model& model, const py::list& labels, const py::list& entries,
                      std::string_view part) {
  StateFinder finder(model);
  std::vector<std::int64_t> numbers;
  for (const py::handle label : labels) {
    if (const auto number = whole_number(label)) numbers.push_back(*number);
  }
  StateEntries found{py::list(), !are_names(finder, numbers, part)};
  const auto state_of = [&](py::handle label) -> std::optional<State> {
    if (py::isinstance<py::str>(label)) return finder.named(text_of(label));
    const std::optional<std::int64_t> number = whole_number(label);
    if (!number) return std::nullopt;
    if (!found.by_position) return finder.named(*number);
    const bool is_hidden_end = *number == model.state_count() - 1 && model.shape().has_end_state;
    return is_hidden_end ? model.state_count() - 1 : finder.at(*number);
  };
  std::vector<py::object> placed(model.state_count());
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const std::optional<State> state = state_of(labels[i]);
    if (!state) refuse_state(labels[i]);
    if (placed[*state]) {
      throw InputError(
          fmt::format("state {} is in the {} twice", text_of(py::repr(labels[i])), part));
    }
    placed[*state] = entries[i];
  }
  if (!placed.back()) placed.resize(model.visible_state_count());
  for (const py::object& entry : placed) found.entries.append(entry ? entry : py::none());
  return found;
}

std::vector<State> bearers_of(const Model& model, StateFinder& finder, const std::string& name) {
  const Labels& labels = model.labels();
  if (const auto label = labels.find(normal_form(name)); label != labels.end())
    return label->second;
  if (const std::optional<State> state = finder.named(name)) return {*state};
  std::vector<std::string> known;
  for (const auto& label : labels) known.push_back(label.first);
  throw InputError(fmt::format("there is no label or state {}{}", quote(name),
                               known.empty() ? "" : "; the labels are " + quote_all(known)));
}

State state_numbered(StateFinder& finder, py::handle item) {
  const std::optional<std::int64_t> number = whole_number(item);
  if (!number || py::isinstance<py::bool_>(scalar_of(item))) refuse_state(item);
  const std::optional<State> named = finder.named(*number);
  const std::optional<State> counted = finder.at(*number);
  if (named && counted && named != counted) {
    throw InputError(
        fmt::format("{} may be a state's name or its position, which differ: give the name as a "
                    "string, or give a mask",
                    *number));
  }
  if (named) return *named;
  if (counted) return *counted;
  refuse_state(item);
}

}  // namespace

ActionNumbers::ActionNumbers(const Model& model)
    : shape_(model.shape()), by_name_(shape_.action_names.size()) {
  std::vector<char> is_used(by_name_.size());
  for (const State state : model.states()) {
    if (model.is_terminal(state)) continue;
    for (const Choice choice : model.choices(state)) is_used[shape_.actions[choice]] = 1;
  }
  std::vector<std::size_t> used;
  for (std::size_t name = 0; name < is_used.size(); ++name) {
    if (is_used[name] != 0) used.push_back(name);
  }
  const auto spelt = [&](std::size_t name) { return number_spelt(shape_.action_names[name]); };
  const bool are_numbers =
      std::ranges::all_of(used, [&](std::size_t name) { return spelt(name).has_value(); });
  for (const std::size_t name : used) {
    by_name_[name] = are_numbers ? spelt(name).value_or(0) : std::ssize(names_);
    names_[by_name_[name]] = shape_.action_names[name];
  }
}

std::size_t ActionNumbers::count() const {
  return names_.empty() ? 1 : static_cast<std::size_t>(names_.rbegin()->first) + 1;
}

bool ActionNumbers::is_name(const std::string& text) const {
  return std::ranges::any_of(names_, [&](const auto& action) { return action.second == text; });
}

std::string ActionNumbers::name_of(py::handle action) const {
  if (py::isinstance<py::str>(action)) return text_of(action);
  const std::optional<std::int64_t> number = whole_number(action);
  if (number && names_.contains(*number)) return names_.at(*number);
  std::string text = number ? std::to_string(*number) : number_text(action);
  const bool is_number = py::hasattr(action, "__float__");
  if (is_number && is_name(text))
    throw InputError("there is no action number " + text + "; give a name as a string");
  return text;
}

StateEntries by_state(const Model& model, py::handle part, std::string_view name) {
  const py::list entries = part.attr("entries");
  if (const py::object labels = part.attr("labels"); !labels.is_none())
    return by_label(model, labels, entries, name);
  if (entries.size() != model.visible_state_count() && entries.size() != model.state_count()) {
    throw InputError(fmt::format("the model has {} states, and the length of the {} is {}",
                                 model.visible_state_count(), name, entries.size()));
  }
  return {entries};
}

std::vector<bool> states_named(const Model& model, const py::iterable& items) {
  StateFinder finder(model);
  std::vector<bool> is_named(model.visible_state_count());
  for (const py::handle item : items) {
    if (py::isinstance<py::str>(item)) {
      for (const State state : bearers_of(model, finder, text_of(item))) is_named[state] = true;
    } else {
      is_named[state_numbered(finder, item)] = true;
    }
  }
  return is_named;
}

}  // namespace exactmdp::python
