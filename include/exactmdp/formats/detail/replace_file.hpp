/// \file
/// Writing a file so that a failure loses nothing.
#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>

namespace exactmdp {

/// Has `write` fill a new file beside the path, and then moves it there. If anything fails, an
/// existing file stays as it was. It keeps its permissions, and a symbolic link to it stays one.
/// A device or a pipe is written directly. Throws InputError with the path and the cause.
void replace_file(const std::filesystem::path& path,
                  const std::function<void(std::ostream&)>& write);

}  // namespace exactmdp
