#pragma once

// A checkpoint is a manifest and a folder of parts. The ranks write their parts to a new folder,
// and only when all are on disk does rank 0 replace the manifest, in one step.

#include "mpi/rank.hpp"

namespace weft::detail::mpi {

// Both are collective. They return what is wrong with files or data, and throw anything else.

Result write_checkpoint(Rank& rank, const std::filesystem::path& folder,
                        const SaveOptions& options);
Result read_checkpoint(Rank& rank, const std::filesystem::path& folder, const LoadOptions& options);

}  // namespace weft::detail::mpi
