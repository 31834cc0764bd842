/// \file
/// Undoes gzip through zlib, which tests the checksum. libarchive's own filter does not.
#pragma once

#include <iosfwd>
#include <string_view>
#include <vector>

#include <zlib.h>

namespace exactmdp {

/// The bytes of a stream in blocks, inflated if it starts as gzip does.
class GzipReader {
 public:
  explicit GzipReader(std::istream& in);
  ~GzipReader() { inflateEnd(&stream_); }
  GzipReader(const GzipReader&) = delete;
  GzipReader& operator=(const GzipReader&) = delete;

  [[nodiscard]] bool is_gzip() const { return is_gzip_; }
  /// The next block, which lasts until the next call and is empty at the end.
  /// Throws InputError if the gzip is damaged or cut short.
  std::string_view next();

 private:
  bool has_input();
  bool starts_member();

  std::istream& in_;
  std::vector<char> stored_;
  std::vector<char> inflated_;
  std::string_view rest_;  // Of the stored block.
  bool is_gzip_ = false;
  bool in_member_ = false;  // Files that were joined by `cat` have several members.
  z_stream stream_{};
};

}  // namespace exactmdp
