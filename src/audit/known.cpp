#include "audit/known.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "exactmdp/audit/report.hpp"

namespace exactmdp {
namespace {

bool has_grown_tenfold(const Extended& known_error, const Extended& error) {
  return error > known_error && error >= tenfold(known_error);
}

std::string with_remedy(const std::string& change) {
  return change + "\nIf that is expected, replace its files among the known ones.";
}

}  // namespace

const SavedFault* recorded_fault(const SavedCase& saved, const std::string& title) {
  const auto found = std::ranges::find(saved.faults, title, &SavedFault::title);
  return found == saved.faults.end() ? nullptr : &*found;
}

Extent recorded_extent(std::span<const SavedCase> saved, const std::string& title) {
  Extent widest;
  for (const SavedCase& each : saved) {
    const SavedFault* const fault = recorded_fault(each, title);
    if (fault == nullptr || fault->extent.models_posed < widest.models_posed) continue;
    if (fault->extent.models_posed > widest.models_posed) widest = fault->extent;
    widest.models = std::max(widest.models, fault->extent.models);
    widest.largest_error = std::max(widest.largest_error, fault->extent.largest_error);
  }
  return widest;
}

Extended tenfold(const Extended& known_error) {
  return known_error.is_finite() ? Extended(10 * known_error.finite()) : known_error;
}

std::string why_new_on_known_model(const SavedCase& saved, const Fault& fault) {
  const auto known = std::ranges::find(saved.faults, fault.part, &SavedFault::part);
  if (known == saved.faults.end() || !known->error ||
      !has_grown_tenfold(*known->error, fault.error))
    return "";
  return with_remedy(fmt::format("This model's known error is {}, and it has grown tenfold.",
                                 error_text(*known->error)));
}

std::string why_new_on_mended_model(const SavedCase& saved, const Fault& fault) {
  if (recorded_fault(saved, title_of(fault)) == nullptr) return "";
  return "This model is kept as mended, so the known finding of the same name does not cover it.";
}

std::string why_new_by_extent(const Extent& recorded, const Extent& now) {
  if (now.models_posed > recorded.models_posed) return "";
  if (recorded.models > 0 && has_grown_tenfold(recorded.largest_error, now.largest_error)) {
    return with_remedy(
        fmt::format("This finding's largest known error is {}, and it has grown tenfold.",
                    error_text(recorded.largest_error)));
  }
  if (2 * now.models >= 3 * recorded.models) {
    return with_remedy(fmt::format(
        "This finding is known on {} of {} models, and it has spread to half as many more.",
        recorded.models, recorded.models_posed));
  }
  return "";
}

}  // namespace exactmdp
