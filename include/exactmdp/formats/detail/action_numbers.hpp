/// \file
/// Python and rows of Q-values count actions from 0, where the library knows them by name.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "exactmdp/model/model.hpp"

namespace exactmdp {

/// If all of a model's action names are numbers, they stand for themselves. Otherwise the actions
/// are numbered in the model's order of names, or by size if those are like `01`. The model must outlive this.
class ActionNumbers {
 public:
  explicit ActionNumbers(const Model& model);

  [[nodiscard]] const std::map<std::int64_t, std::string>& names() const { return names_; }
  [[nodiscard]] bool are_own_names() const { return are_own_names_; }
  /// One more than the largest number.
  [[nodiscard]] std::size_t count() const {
    return names_.empty() ? 1 : names_.rbegin()->first + 1;
  }
  /// It means nothing for the choice of a terminal state.
  [[nodiscard]] std::int64_t of(Choice choice) const { return by_name_[shape_.actions[choice]]; }

 private:
  const ModelShape& shape_;
  std::vector<std::int64_t> by_name_;
  std::map<std::int64_t, std::string> names_;
  bool are_own_names_ = true;
};

}  // namespace exactmdp
