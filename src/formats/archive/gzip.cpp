#include "formats/archive/gzip.hpp"

#include <new>
#include <utility>

#include "formats/reading.hpp"

namespace exactmdp {

GzipReader::GzipReader(std::istream& in) : in_(in), stored_(std::size_t{1} << 16) {
  is_gzip_ = has_input() && rest_.starts_with("\x1f\x8b");
  if (!is_gzip_) return;
  inflated_.resize(stored_.size());
  constexpr int gzip_wrapper = 16;
  if (inflateInit2(&stream_, MAX_WBITS + gzip_wrapper) != Z_OK) throw std::bad_alloc();
}

std::string_view GzipReader::next() {
  if (!is_gzip_) return has_input() ? std::exchange(rest_, {}) : "";
  stream_.next_out = reinterpret_cast<Bytef*>(inflated_.data());
  stream_.avail_out = static_cast<uInt>(inflated_.size());
  while (stream_.avail_out > 0 && (in_member_ || starts_member())) {
    if (!has_input()) refuse("the archive is damaged or cut short");
    stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(rest_.data()));
    stream_.avail_in = static_cast<uInt>(rest_.size());
    const int status = inflate(&stream_, Z_NO_FLUSH);
    rest_.remove_prefix(rest_.size() - stream_.avail_in);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status != Z_OK && status != Z_STREAM_END)
      refuse("the archive is damaged or cut short: {}",
             quote(stream_.msg != nullptr ? stream_.msg : zError(status)));
    in_member_ = status == Z_OK;
  }
  return {inflated_.data(), inflated_.size() - stream_.avail_out};
}

bool GzipReader::has_input() {
  if (rest_.empty()) rest_ = read_some(in_, stored_);
  return !rest_.empty();
}

/// Passes the zeros with which some programs pad a file. Whatever follows must be another member.
bool GzipReader::starts_member() {
  while (has_input() && rest_.front() == '\0') rest_.remove_prefix(1);
  inflateReset(&stream_);
  return !rest_.empty();
}

}  // namespace exactmdp
