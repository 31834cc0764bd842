/// \file
/// What people call the columns of a table, and the keys of an object.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace exactmdp {

/// A heading in lower case, and without spaces or any of `_ . - #`. Headings are compared so.
std::string folded(std::string_view heading);

/// Whether a heading is one of these, once all are folded.
bool is_among(std::string_view heading, std::span<const std::string> headings);

/// What a heading names, such as "a duration", if that is a part of a model that is not read.
std::optional<std::string_view> unread_part_named(std::string_view heading);

/// What a column or a key holds.
struct Role {
  std::string name;
  std::vector<std::string> headings;  ///< Folded. Where a file has several, the earliest counts.
};
using Roles = std::vector<Role>;

/// State, action, next, probability and reward, in this order.
const Roles& transition_roles();

/// The parts of an answer, as the keys of an object.
const Roles& answer_key_roles();

/// The same parts as columns, and the state, the probability and the step.
const Roles& answer_column_roles();

/// The roles, with the headings that a user has chosen for some of them put first.
/// Throws InputError on an unknown role, and on a heading that is empty or is chosen twice.
Roles with_chosen_headings(Roles roles, const std::map<std::string, std::string>& chosen);

/// The role that may be headed so, or nullptr.
const Role* role_headed(const Roles& roles, std::string_view heading);

/// For each heading, the name of the role that it fills, or an empty string.
/// Throws InputError if a role's heading stands twice. `kind` is "columns" or "keys".
std::vector<std::string> assign_roles(const Roles& roles, std::span<const std::string> headings,
                                      std::string_view kind);

/// The roles' names, with commas between.
std::string list_roles(const Roles& roles);

}  // namespace exactmdp
