/// \file
/// Compressed files and tar archives, through libarchive and zlib.
#pragma once

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <span>
#include <string>

#include "exactmdp/formats/files.hpp"

namespace exactmdp {

/// Receives one file of an archive. It need not read to the end.
using MemberReader = std::function<void(const std::string& name, std::istream& contents)>;

/// Undoes gzip and xz, and calls `read` on each regular file if the result is a tar archive.
/// Anything else counts as one file. Memory is taken for the bytes that arrive, not for a claimed
/// size. Throws InputError on damage or a link, and LimitError once more than `limit` bytes are unpacked.
void for_each_member(std::istream& in, const MemberReader& read,
                     std::uint64_t limit = max_unpacked_size);

/// One file of an archive.
struct ArchiveMember {
  std::string name;
  std::string bytes;
};

/// Writes a plain ustar archive. The same members always give the same bytes.
void write_tar(std::ostream& out, std::span<const ArchiveMember> members);

}  // namespace exactmdp
