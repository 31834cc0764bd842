#include <array>
#include <sstream>

#include <boost/algorithm/string/replace.hpp>

#include "exactmdp/errors.hpp"
#include "exactmdp/formats/arrays.hpp"
#include "exactmdp/formats/csv.hpp"
#include "exactmdp/formats/detail/headings.hpp"
#include "exactmdp/formats/files.hpp"
#include "exactmdp/model/repair.hpp"
#include "exactmdp/problems/by_name.hpp"
#include "python/bindings.hpp"

namespace exactmdp::python {
namespace {

using Name = std::optional<std::string>;
using Names = std::vector<std::string>;

bool has_type(py::handle array, const char* dtype) {
  return py::getattr(array, "dtype").equal(py::str(dtype));
}

/// Takes an array of objects that are any numbers, or one of floats, which `held` then keeps alive.
NumberArray numbers_in(py::handle numbers, const std::string& name, py::buffer_info& held) {
  if (has_type(numbers, "float32")) return entries_of<float>(held = contiguous(numbers, "float32"));
  if (!has_type(numbers, "object"))
    return entries_of<double>(held = contiguous(numbers, "float64"));
  NumberColumn column;
  Pool<const PyObject*> known;  // A model's rules mostly give the same few objects again and again.
  for (const py::handle number : numbers) {
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    if (column.positions.emplace_back(known.intern(number.ptr())) == column.numbers.size())
      column.numbers.push_back(number_called(name, number));
  }
  return column;
}

/// Takes the `PairRows` of _pair_rows.py.
PosedModel from_rows(py::handle pairs, const Names& state_names, const Names& action_names,
                     const std::vector<std::int64_t>& terminal, py::handle discount,
                     const std::string& objective, bool strict, bool normalize,
                     bool drop_zero_rows) {
  const py::object rows = pairs.attr("transitions");
  const bool is_narrow = has_type(rows.attr("columns"), "int32");
  const py::buffer_info successors =
      contiguous(rows.attr("columns"), is_narrow ? "int32" : "int64");
  const std::array indices{contiguous(pairs.attr("states"), "int64"),
                           contiguous(pairs.attr("actions"), "int64"),
                           contiguous(rows.attr("starts"), "int64")};
  std::array<py::buffer_info, 2> floats;
  const ModelArrays arrays{
      .state_count = rows.attr("width").cast<std::int64_t>(),
      .states = entries_of<std::int64_t>(indices[0]),
      .actions = entries_of<std::int64_t>(indices[1]),
      .row_starts = entries_of<std::int64_t>(indices[2]),
      .successors = is_narrow ? IndexArray(entries_of<std::int32_t>(successors))
                              : entries_of<std::int64_t>(successors),
      .probabilities = numbers_in(rows.attr("entries"), "the probabilities", floats[0]),
      .rewards = numbers_in(pairs.attr("rewards"), "the rewards", floats[1]),
      .rewards_by_entry = pairs.attr("rewards_by_entry").cast<bool>(),
      .discount = discount_from(discount).value,
      .objective = objective_named(objective),
      .repair = chosen_repair(RowRepair::decimal, strict, normalize),
      .drop_zero_rows = drop_zero_rows,
      .discount_binary = discount_from(discount).binary,
      .state_names = state_names,
      .action_names = action_names,
      .terminal = terminal};
  return {without_gil([&](const auto& options) { return model_from_arrays(arrays, options); })};
}

/// Reads under the options of _files.py's `ReadOptions`.
ModelFile read_with(py::handle given, const Name& reward,
                    const std::function<ModelFile(const ReadOptions&)>& read) {
  ReadOptions options{.terminal = given.attr("terminal").cast<Names>(),
                      .reward = reward,
                      .strict = given.attr("strict").cast<bool>(),
                      .needs_discount = false,
                      .normalize = given.attr("normalize").cast<bool>(),
                      .drop_zero_rows = given.attr("drop_zero_rows").cast<bool>(),
                      .columns = given.attr("columns").cast<std::map<std::string, std::string>>(),
                      .reward_file = given.attr("reward_file").cast<Name>(),
                      .needs_reward = false,
                      .keep_outcomes = true,
                      .ignored_columns = given.attr("ignore_columns").cast<Names>(),
                      .states = given.attr("states").cast<Names>(),
                      .has_singles = given.attr("has_singles").cast<bool>()};
  const py::object discount = given.attr("discount");
  if (!discount.is_none()) options.discount = discount_from(discount).value;
  if (!given.attr("objective").is_none())
    options.objective = objective_named(text_of(given.attr("objective")));
  ModelFile file = in_background([=](const OracleOptions&) { return read(options); });
  if (options.discount) file.model = at_discount(file.model, discount);
  return file;
}

ModelFile from_file(const std::string& path, const Name& format, py::handle given,
                    const Name& reward) {
  return read_with(given, reward, [=](const ReadOptions& options) {
    return read_model_file(path, options, format);
  });
}

/// Takes the text of a CSV file.
ModelFile from_table(std::string text, py::handle given, const Name& reward) {
  const auto in = std::make_shared<std::istringstream>(std::move(text));
  return read_with(given, reward,
                   [=](const ReadOptions& options) { return read_csv_model(*in, options); });
}

/// A named problem and its NamedProblem::value_error. Each keyword is a setting.
auto from_problem(const std::string& name, const py::kwargs& given) {
  ProblemSettings settings;
  for (const auto [key, value] : given) {
    const std::string keyword = text_of(key);
    std::vector<Rational>& numbers = settings[boost::replace_all_copy(keyword, "_", "-")];
    const py::tuple list = keyword == "demand" ? py::tuple(given[key]) : py::make_tuple(value);
    for (const py::handle number : list)
      numbers.push_back(number_called(keyword + "=", number).value);
  }
  auto [model, value_error] =
      in_background([=](const OracleOptions&) mutable { return named_problem(name, settings); });
  if (given.contains("discount")) model = at_discount(model, given["discount"]);
  return std::pair(PosedModel{model}, value_error);
}

}  // namespace

void bind_sources(py::module_& module) {
  py::class_<ModelFile>(module, "ModelFile")
      .def_property_readonly("model", as_posed)
      .def_readonly("reward_name", &ModelFile::reward_name)
      .def_readonly("other_rewards", &ModelFile::other_rewards)
      .def_readonly("has_discount", &ModelFile::has_discount)
      .def_readonly("has_rewards", &ModelFile::has_rewards)
      .def_readonly("awaits_reward", &ModelFile::awaits_reward)
      .def_readonly("notes", &ModelFile::notes);
  module.def("model_from_rows", from_rows);
  module.def("model_from_file", from_file);
  module.def("model_from_table", from_table);
  module.def("problem", from_problem);
  module.def("transition_roles", [](const Names& headings,
                                    const std::map<std::string, std::string>& columns) {
    return assign_roles(with_chosen_headings(transition_roles(), columns), headings, "columns");
  });
  module.def("format_by_extension", [](const std::string& path) {
    const ModelFormat* format = format_by_extension(path);
    return format == nullptr ? std::nullopt : std::optional(format->name);
  });
}

}  // namespace exactmdp::python
