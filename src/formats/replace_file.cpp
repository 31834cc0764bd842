#include "exactmdp/formats/detail/replace_file.hpp"

#include <cerrno>
#include <fstream>
#include <random>
#include <system_error>

#include <fcntl.h>
#include <unistd.h>

#include "formats/reading.hpp"

namespace exactmdp {
namespace {

[[noreturn]] void throw_system_error() {
  throw std::system_error(errno, std::generic_category());
}

void write_whole_file(const std::filesystem::path& path,
                      const std::function<void(std::ostream&)>& write) {
  std::ofstream out(path, std::ios::binary);
  if (!out) throw_system_error();
  write(out);
  out.close();
  if (!out) throw_system_error();
}

/// A new, empty file, which is removed again unless it has been moved.
class DraftFile {
 public:
  DraftFile(const std::filesystem::path& beside, mode_t mode)
      : path_(beside.parent_path() / fmt::format(".exactmdp-{:08x}.tmp", std::random_device()())),
        descriptor_(open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode)) {
    if (descriptor_ < 0) throw_system_error();
  }
  ~DraftFile() {
    close(descriptor_);
    unlink(path_.c_str());
  }
  DraftFile(const DraftFile&) = delete;
  DraftFile& operator=(const DraftFile&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  void move_to(const std::filesystem::path& destination) const {
    if (fsync(descriptor_) != 0) throw_system_error();
    std::filesystem::rename(path_, destination);
  }

 private:
  std::filesystem::path path_;
  int descriptor_;
};

}  // namespace

void replace_file(const std::filesystem::path& path,
                  const std::function<void(std::ostream&)>& write) {
  try {
    const std::filesystem::file_status old = std::filesystem::status(path);
    if (exists(old) && !is_regular_file(old)) return write_whole_file(path, write);
    if (exists(old) && access(path.c_str(), W_OK) != 0) throw_system_error();
    const std::filesystem::path destination = std::filesystem::weakly_canonical(path);
    const DraftFile draft(destination, exists(old) ? 0600 : 0666);
    write_whole_file(draft.path(), write);
    if (exists(old)) std::filesystem::permissions(draft.path(), old.permissions());
    draft.move_to(destination);
  } catch (const std::system_error& error) {
    refuse("{}: cannot be written: {}", printable(path.string()), error.code().message());
  }
}

}  // namespace exactmdp
