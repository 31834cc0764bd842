/// \file
/// Undoes gzip through zlib, which tests the checksum. libarchive's own filter does not.
#pragma once

#include <new>
#include <utility>

#include <zlib.h>

#include "formats/reading.hpp"

namespace exactmdp {

/// The bytes of a stream in blocks, inflated if it starts as gzip does.
class GzipReader {
 public:
  explicit GzipReader(std::istream& in)
      : in_(in), is_gzip_(has_input() && rest_.starts_with("\x1f\x8b")) {
    constexpr int gzip_wrapper = 16;
    if (is_gzip_ && inflateInit2(&stream_, MAX_WBITS + gzip_wrapper) != Z_OK)
      throw std::bad_alloc();
  }
  ~GzipReader() { inflateEnd(&stream_); }
  GzipReader(const GzipReader&) = delete;
  GzipReader& operator=(const GzipReader&) = delete;

  [[nodiscard]] bool is_gzip() const { return is_gzip_; }

  /// The next block, which lasts until the next call and is empty at the end.
  /// Throws InputError if the gzip is damaged or cut short.
  std::string_view next() {
    if (!is_gzip_) return has_input() ? std::exchange(rest_, {}) : "";
    inflated_.resize(stored_.size());
    stream_.next_out = reinterpret_cast<Bytef*>(inflated_.data());
    stream_.avail_out = static_cast<uInt>(inflated_.size());
    while (stream_.avail_out > 0 && (in_member_ || starts_member())) {
      if (!has_input()) refuse("the archive is damaged or cut short");
      stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(rest_.data()));
      stream_.avail_in = static_cast<uInt>(rest_.size());
      const int status = inflate(&stream_, Z_NO_FLUSH);
      rest_.remove_prefix(rest_.size() - stream_.avail_in);
      if (status == Z_MEM_ERROR) throw std::bad_alloc();
      if (status != Z_OK && status != Z_STREAM_END) {
        refuse("the archive is damaged or cut short: {}",
               quote(stream_.msg != nullptr ? stream_.msg : zError(status)));
      }
      in_member_ = status == Z_OK;
    }
    return {inflated_.data(), inflated_.size() - stream_.avail_out};
  }

 private:
  bool has_input() {
    if (rest_.empty()) rest_ = read_some(in_, stored_);
    return !rest_.empty();
  }

  /// Passes the zeros with which some programs pad a file. Whatever follows must be another member.
  bool starts_member() {
    while (has_input() && rest_.front() == '\0') rest_.remove_prefix(1);
    inflateReset(&stream_);
    return !rest_.empty();
  }

  std::istream& in_;
  std::vector<char> stored_ = std::vector<char>(1 << 16);
  std::vector<char> inflated_;
  std::string_view rest_;  // Of the stored block.
  bool is_gzip_;
  bool in_member_ = false;  // Files that were joined by `cat` have several members.
  z_stream stream_{};
};

}  // namespace exactmdp
