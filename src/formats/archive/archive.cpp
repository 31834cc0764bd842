#include "formats/archive/archive.hpp"

#include <algorithm>
#include <exception>
#include <filesystem>
#include <istream>
#include <memory>
#include <new>
#include <ostream>
#include <streambuf>
#include <utility>
#include <vector>

#include <archive.h>
#include <archive_entry.h>

#include "formats/archive/gzip.hpp"
#include "formats/reading.hpp"

namespace exactmdp {
namespace {

/// Owns one of libarchive's handles, and turns its failures into exceptions.
class ArchiveHandle {
 public:
  explicit ArchiveHandle(archive* handle) : handle_(handle, archive_free) {
    if (handle == nullptr) throw std::bad_alloc();
  }

  [[nodiscard]] archive* get() const { return handle_.get(); }

  /// Runs the body of a callback. No exception may pass through C, so it is kept for check().
  la_ssize_t guard(const auto& body) noexcept {
    try {
      return static_cast<la_ssize_t>(body());
    } catch (...) {
      failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  }

  /// Throws if the status is negative or a callback has failed.
  void check(la_ssize_t status) const {
    if (failure_) std::rethrow_exception(failure_);
    if (status >= 0) return;
    const char* cause = archive_error_string(get());
    refuse("the archive is damaged or cut short{}", cause == nullptr ? "" : ": " + quote(cause));
  }

 private:
  std::exception_ptr failure_;
  std::unique_ptr<archive, int (*)(archive*)> handle_;
};

/// One of libarchive's readers, over blocks of which the last is empty. Unless it is given a
/// format that fits, it takes all the bytes for one member.
class BlockReader : public ArchiveHandle {
 public:
  BlockReader(std::function<std::string_view()> next_block, int (*add_support)(archive*))
      : ArchiveHandle(archive_read_new()), next_block_(std::move(next_block)) {
    add_support(get());
    archive_read_support_format_raw(get());
    archive_read_support_format_empty(get());
    check(archive_read_open(get(), this, nullptr, supply, nullptr));
  }

  /// Moves to the next member, and returns nullptr after the last.
  archive_entry* next_member() {
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(get(), &entry);
    // A warning is about metadata, such as a name that the locale cannot spell.
    check(status == ARCHIVE_WARN ? ARCHIVE_OK : status);
    return status == ARCHIVE_EOF ? nullptr : entry;
  }

 private:
  static la_ssize_t supply(archive* /*handle*/, void* reader, const void** bytes) {
    auto& self = *static_cast<BlockReader*>(reader);
    return self.guard([&] {
      const std::string_view block = self.next_block_();
      *bytes = block.data();
      return block.size();
    });
  }

  std::function<std::string_view()> next_block_;
};

/// Undoes gzip or xz. It is apart from the reader of tar, which would stop before their checksums.
class Decompressor {
 public:
  explicit Decompressor(std::istream& in) : gzip_(in), at_end_(xz_.next_member() == nullptr) {
    if (layers() > 1) refuse("the file is compressed twice: unpack it once");
  }

  [[nodiscard]] bool is_compressed() const { return layers() > 0; }

  /// The next block, which is empty at the end.
  std::string_view next() {
    const void* bytes = nullptr;
    std::size_t size = 0;
    la_int64_t offset = 0;
    while (!at_end_ && size == 0) {
      const int status = archive_read_data_block(xz_.get(), &bytes, &size, &offset);
      xz_.check(status);
      at_end_ = status == ARCHIVE_EOF;
    }
    return {static_cast<const char*>(bytes), size};
  }

 private:
  /// libarchive counts the plain bytes as a filter too.
  [[nodiscard]] int layers() const {
    return static_cast<int>(gzip_.is_gzip()) + archive_filter_count(xz_.get()) - 1;
  }

  GzipReader gzip_;
  BlockReader xz_{[this] { return gzip_.next(); }, archive_read_support_filter_xz};
  bool at_end_;
};

/// The bytes of one member after the other.
class Unpacker : public std::streambuf {
 public:
  Unpacker(std::istream& in, std::uint64_t limit) : source_(in), limit_(limit) {}

  /// Moves to the next member, and returns nullptr after the last.
  archive_entry* next_member() {
    archive_entry* entry = archive_.next_member();
    at_end_ = false;
    if (entry != nullptr) {
      require_within_limit(std::max<la_int64_t>(archive_entry_size(entry), 0));
    } else if (is_tar() && bytes_passed() == archive_read_header_position(archive_.get())) {
      // libarchive takes the end of the input for the block of zeros that must end the archive.
      refuse("the archive is damaged or cut short: its end is missing");
    }
    return entry;
  }

  /// Reads what is left of the member, so that it is checked and counts towards the limit.
  void finish_member() {
    while (underflow() != traits_type::eof()) {
    }
  }

  /// Reads on past the end of a tar archive, since a checksum comes last.
  void finish() {
    if (!source_.is_compressed()) return;
    std::uint64_t unused = 0;
    for (std::string_view block; !(block = source_.next()).empty();)
      require_within_limit(unused += block.size());
  }

 private:
  [[nodiscard]] bool is_tar() const {
    return (archive_format(archive_.get()) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR;
  }
  [[nodiscard]] la_int64_t bytes_passed() const { return archive_filter_bytes(archive_.get(), 0); }

  int_type underflow() override {
    if (at_end_) return traits_type::eof();
    const la_ssize_t size = archive_read_data(archive_.get(), unpacked_.data(), unpacked_.size());
    archive_.check(size);
    delivered_ += size;
    require_within_limit(0);
    setg(unpacked_.data(), unpacked_.data(), unpacked_.data() + size);
    at_end_ = size == 0;
    return at_end_ ? traits_type::eof() : traits_type::to_int_type(unpacked_[0]);
  }

  void require_within_limit(std::uint64_t bytes_to_come) const {
    // The bytes passed include tar's headers, and those delivered the holes of sparse members.
    const auto so_far = std::max<std::uint64_t>(delivered_, bytes_passed());
    if (so_far + bytes_to_come <= limit_ || (!source_.is_compressed() && !is_tar())) return;
    refuse<LimitError>("the file unpacks to more than the limit of {} bytes", limit_);
  }

  Decompressor source_;
  std::uint64_t limit_;
  std::uint64_t delivered_ = 0;
  bool at_end_ = false;
  std::vector<char> unpacked_ = std::vector<char>(1 << 16);
  BlockReader archive_{[this] { return source_.next(); }, archive_read_support_format_tar};
};

}  // namespace

void for_each_member(std::istream& in, const MemberReader& read, std::uint64_t limit) {
  Unpacker unpacker(in, limit);
  while (archive_entry* entry = unpacker.next_member()) {
    const char* stored_name = archive_entry_pathname(entry);
    const std::filesystem::path name = stored_name == nullptr ? "" : stored_name;
    if (archive_entry_filetype(entry) == AE_IFLNK || archive_entry_hardlink(entry) != nullptr)
      refuse("{} is a link, and not a file: pack the file itself", quote(name.string()));
    // The tar of macOS adds a file of attributes, "._name", for each real one.
    if (archive_entry_filetype(entry) == AE_IFREG && !name.filename().string().starts_with("._")) {
      std::istream contents(&unpacker);
      contents.exceptions(std::ios::badbit);  // Passes the unpacker's own exception on.
      read(name.lexically_normal().generic_string(), contents);
    }
    unpacker.finish_member();
  }
  unpacker.finish();
}

void write_tar(std::ostream& out, std::span<const ArchiveMember> members) {
  struct Sink {
    std::ostream& out;
    ArchiveHandle tar{archive_write_new()};
  } sink{out};
  const auto accept = [](archive*, void* data, const void* bytes, std::size_t size) {
    Sink& self = *static_cast<Sink*>(data);
    return self.tar.guard([&] {
      self.out.write(static_cast<const char*>(bytes), static_cast<std::streamsize>(size));
      return size;
    });
  };
  const ArchiveHandle& tar = sink.tar;
  tar.check(archive_write_set_format_ustar(tar.get()));
  tar.check(archive_write_open(tar.get(), &sink, nullptr, accept, nullptr));
  const std::shared_ptr<archive_entry> entry(archive_entry_new(), archive_entry_free);
  if (!entry) throw std::bad_alloc();
  for (const auto& [name, bytes] : members) {
    archive_entry_set_pathname(entry.get(), name.c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
    archive_entry_set_size(entry.get(), static_cast<la_int64_t>(bytes.size()));
    tar.check(archive_write_header(tar.get(), entry.get()));
    tar.check(archive_write_data(tar.get(), bytes.data(), bytes.size()));
  }
  tar.check(archive_write_close(tar.get()));
}

}  // namespace exactmdp
