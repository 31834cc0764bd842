/// \file
/// Integer names that were saved as floats. NumPy writes every number so, and pandas does where a
/// column has a gap.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>

namespace exactmdp {

/// `1` for `1.0`, `1,0` or `1.000e+00`. Nothing for any other name, `1` included.
std::optional<std::string> integer_saved_as_float(std::string_view name);

/// The names that one column of a table defines. If all are distinct integers saved as floats, they
/// are those integers. Otherwise each stays as it is written, as `1.0` does beside `0.5`.
class ColumnNames {
 public:
  void observe(std::string_view name);
  /// A name from elsewhere that stays as it is written, unless the column's names do not.
  void keep(const std::string& name) { kept_.insert(name); }

  /// What a name stands for, here or in a column that refers to this one. It is in normal form.
  [[nodiscard]] std::string meant(std::string_view name) const;

 private:
  std::unordered_set<std::string> kept_;
  std::unordered_set<std::string> integers_;
  std::optional<std::string> latest_;  // The latest that was observed.
  bool holds_integers_ = true;
};

}  // namespace exactmdp
