/// \file
/// Python counts states and actions from 0, where the library knows them by name.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "exactmdp/formats/detail/name_index.hpp"
#include "python/conversions.hpp"

namespace exactmdp::python {

/// If all of a model's action names are numbers, they stand for themselves. Otherwise the actions
/// are numbered in the order of their names. The model must outlive this.
class ActionNumbers {
 public:
  explicit ActionNumbers(const Model& model);

  [[nodiscard]] const std::map<std::int64_t, std::string>& names() const { return names_; }
  /// One more than the largest number.
  [[nodiscard]] std::size_t count() const;
  /// It means nothing for the choice of a terminal state.
  [[nodiscard]] std::int64_t of(Choice choice) const { return by_name_[shape_.actions[choice]]; }
  [[nodiscard]] bool is_name(const std::string& text) const;

  /// The name that a number or a string stands for. An unknown action keeps its text, by which
  /// NameIndex refuses it.
  [[nodiscard]] std::string name_of(py::handle action) const;

 private:
  const ModelShape& shape_;
  std::vector<std::int64_t> by_name_;
  std::map<std::int64_t, std::string> names_;
};

/// The entries of a `Part` of _answers.py, in state order.
struct StateEntries {
  /// None where one is left out. There may be one for the hidden end.
  py::list entries;
  bool by_position = true;  ///< Whether any was matched to its state without the state's name.
};

/// A string among the part's labels is a state's name. Integers are names if all of them are, and
/// otherwise positions. Messages call the part by `name`.
StateEntries by_state(const Model& model, py::handle part, std::string_view name);

/// By visible state: whether any item is a label that it bears, its name or its position.
std::vector<bool> states_named(const Model& model, const py::iterable& items);

}  // namespace exactmdp::python
