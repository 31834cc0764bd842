#include <array>
#include <tuple>

#include "exactmdp/errors.hpp"
#include "exactmdp/formats/arrays.hpp"
#include "exactmdp/formats/files.hpp"
#include "exactmdp/model/repair.hpp"
#include "python/bindings.hpp"

namespace exactmdp::python {
namespace {

bool is_single_precision(const py::object& numbers) {
  return py::isinstance<py::buffer>(numbers) && py::buffer(numbers).request().format == "f";
}

template <class Float>
NumberColumn column_of_floats(const py::buffer& array) {
  const py::buffer_info request = array.request();
  const std::span<const Float> entries = entries_of<Float>(request);
  return without_gil([&](const OracleOptions& options) { return column_of(entries, options); });
}

/// Takes an array of float64 or float32, or a list of any numbers.
NumberColumn column_from_python(const py::object& numbers, const char* name) {
  return with_context([&] { return std::string(name); },
                      [&] {
                        if (is_single_precision(numbers)) return column_of_floats<float>(numbers);
                        if (py::isinstance<py::buffer>(numbers))
                          return column_of_floats<double>(numbers);
                        NumberColumn column;
                        for (const py::handle number : numbers) {
                          if (PyErr_CheckSignals() != 0) throw py::error_already_set();
                          column.positions.push_back(column.numbers.size());
                          column.numbers.push_back(written_number(number));
                        }
                        return column;
                      });
}

template <class Array, class Narrow, class Wide>
Array narrow_or_wide(const py::buffer_info& request) {
  if (request.itemsize == sizeof(Narrow)) return entries_of<Narrow>(request);
  return entries_of<Wide>(request);
}

/// `strict`, `normalize` and `drop_zero_rows`.
using RowOptions = std::tuple<bool, bool, bool>;

PosedModel from_rows(std::int64_t state_count, const py::buffer& states, const py::buffer& actions,
                     const py::buffer& row_starts, const py::buffer& successors,
                     const py::object& probabilities, const py::object& rewards,
                     bool rewards_by_entry, const py::object& discount,
                     const std::string& objective, const RowOptions& rows) {
  const std::array indices{states.request(), actions.request(), row_starts.request(),
                           successors.request()};
  const RowRepair usual =
      is_single_precision(probabilities) ? RowRepair::float32 : RowRepair::decimal;
  const auto arrays_with = [&]<class Numbers>(auto next, Numbers chances, Numbers pay) {
    return RowArrays<decltype(next), Numbers>{
        .state_count = state_count,
        .states = entries_of<std::int64_t>(indices[0]),
        .actions = entries_of<std::int64_t>(indices[1]),
        .row_starts = entries_of<std::int64_t>(indices[2]),
        .successors = next,
        .probabilities = std::move(chances),
        .rewards = std::move(pay),
        .rewards_by_entry = rewards_by_entry,
        .discount = discount_from_python(discount).value,
        .objective = objective_named(objective),
        .repair = chosen_repair(usual, std::get<0>(rows), std::get<1>(rows)),
        .drop_zero_rows = std::get<2>(rows),
        .discount_binary = written_number(discount).binary};
  };
  if (py::isinstance<py::buffer>(probabilities) && py::isinstance<py::buffer>(rewards)) {
    const std::array floats{py::buffer(probabilities).request(), py::buffer(rewards).request()};
    const FloatArrays arrays =
        arrays_with(narrow_or_wide<IndexArray, std::int32_t, std::int64_t>(indices[3]),
                    narrow_or_wide<FloatArray, float, double>(floats[0]),
                    narrow_or_wide<FloatArray, float, double>(floats[1]));
    return {without_gil([&](const auto& options) { return model_from_floats(arrays, options); })};
  }
  NumberColumn chances = column_from_python(probabilities, "the probabilities");
  const ModelArrays arrays = arrays_with(entries_of<std::int64_t>(indices[3]), std::move(chances),
                                         column_from_python(rewards, "the rewards"));
  return {without_gil([&](const auto& options) { return model_from_arrays(arrays, options); })};
}

ModelFile from_file(const std::string& path, const std::optional<std::string>& format_name,
                    const py::object& discount, const std::optional<std::string>& objective,
                    const std::vector<std::string>& terminal,
                    const std::optional<std::string>& reward,
                    const std::map<std::string, std::string>& columns,
                    const std::vector<std::string>& ignored_columns,
                    const std::optional<std::string>& reward_file, const RowOptions& rows) {
  ReadOptions options{.terminal = terminal,
                      .reward = reward,
                      .needs_discount = false,
                      .columns = columns,
                      .needs_reward = false,
                      .keep_outcomes = true,
                      .ignored_columns = ignored_columns};
  std::tie(options.strict, options.normalize, options.drop_zero_rows) = rows;
  if (reward_file) options.reward_file = *reward_file;
  if (!discount.is_none()) options.discount = discount_from_python(discount).value;
  if (objective) options.objective = objective_named(*objective);
  ModelFile file = in_background(
      [=](const OracleOptions&) { return read_model_file(path, options, format_name); });
  if (options.discount) file.model = at_discount(file.model, discount);
  return file;
}

}  // namespace

void bind_sources(py::module_& module) {
  py::class_<ModelFile>(module, "ModelFile")
      .def_property_readonly("model", as_posed)
      .def_readonly("reward_name", &ModelFile::reward_name)
      .def_readonly("other_rewards", &ModelFile::other_rewards)
      .def_readonly("has_discount", &ModelFile::has_discount)
      .def_readonly("has_rewards", &ModelFile::has_rewards)
      .def_readonly("notes", &ModelFile::notes);
  module.def("model_from_rows", from_rows);
  module.def("model_from_file", from_file);
  module.def("format_by_extension", [](const std::string& path) {
    const ModelFormat* format = format_by_extension(path);
    return format == nullptr ? std::nullopt : std::optional(format->name);
  });
}

}  // namespace exactmdp::python
