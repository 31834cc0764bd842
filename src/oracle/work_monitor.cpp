#include "oracle/work_monitor.hpp"

#include <string>
#include <utility>

#include <fmt/format.h>

#include "exactmdp/errors.hpp"
#include "exactmdp/number/detail/gmp_access.hpp"

namespace exactmdp::oracle {
namespace {

std::string size_in_words(std::uint64_t bytes) {
  constexpr std::uint64_t mebibyte = 1 << 20;
  if (bytes < mebibyte) return fmt::format("{} bytes", bytes);
  return fmt::format("{} MiB", bytes / mebibyte);
}

}  // namespace

double bytes_of(const Rational& x) {
  if (x.is_zero()) return 0;
  return static_cast<double>((mpz_size(raw_top(x)) + mpz_size(raw_bottom(x))) * sizeof(mp_limb_t));
}

void WorkMonitor::store(Rational& place, Rational value) {
  stored_ += bytes_of(value) - bytes_of(place);
  place = std::move(value);
  require_room(0);
}

bool WorkMonitor::has_room(double bytes) const {
  return bytes <= room();
}

void WorkMonitor::require_room(double bytes) const {
  if (has_room(bytes)) return;
  throw LimitError(
      fmt::format("the work on the exact answer may pass the memory limit of {}; "
                  "use {} for an answer with rigorous bounds, or raise the limit",
                  size_in_words(options_.memory_limit), spelt_option("tolerance")));
}

void WorkMonitor::report(std::string_view stage, std::uint64_t done, std::uint64_t total) const {
  if (options_.on_progress) options_.on_progress({stage, done, total});
}

void WorkMonitor::note(std::string_view sentence) const {
  if (options_.on_note) options_.on_note(sentence);
}

}  // namespace exactmdp::oracle
