#include <chrono>
#include <random>
#include <thread>

#include "mpi/support.hpp"

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#include <sanitizer/lsan_interface.h>
#define WEFT_CHECKS_LEAKS
#endif
#endif

// MPI lets a program stand between a library and itself.
extern "C" int MPI_Issend(const void* bytes, int count, MPI_Datatype type, int to, int tag,
                          MPI_Comm communicator, MPI_Request* request) {
    weft::test::destinations.insert(to);
    return PMPI_Issend(bytes, count, type, to, tag, communicator, request);
}

extern "C" int MPI_Test(MPI_Request* request, int* done, MPI_Status* status) {
    ++weft::test::polls;
    return PMPI_Test(request, done, status);
}

namespace weft::test {

std::set<int> destinations;
std::size_t polls = 0;

int world_rank() {
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

int world_size() {
    int size = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    return size;
}

void meet() {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    for (int done = 0; PMPI_Test(&request, &done, MPI_STATUS_IGNORE), done == 0;)
        std::this_thread::sleep_for(std::chrono::microseconds{500});
}

FirstRanks::FirstRanks(int count) {
    meet();
    MPI_Comm_split(MPI_COMM_WORLD, world_rank() < count ? 0 : MPI_UNDEFINED, 0, &communicator);
}

FirstRanks::~FirstRanks() {
    if (communicator != MPI_COMM_NULL) MPI_Comm_free(&communicator);
    meet();
}

SharedFolder::SharedFolder() {
    unsigned number = std::random_device{}();
    meet();
    MPI_Bcast(&number, 1, MPI_UNSIGNED, 0, MPI_COMM_WORLD);
    path = std::filesystem::temp_directory_path() / ("weft-mpi-" + std::to_string(number));
}

SharedFolder::~SharedFolder() {
    meet();
    std::error_code ignored;
    if (world_rank() == 0) std::filesystem::remove_all(path, ignored);
}

}  // namespace weft::test

int main(int count, char** arguments) {
    {
#ifdef WEFT_CHECKS_LEAKS
        // MPI never frees some of its own memory.
        const __lsan::ScopedDisabler unchecked;
#endif
        MPI_Init(&count, &arguments);
    }
    testing::InitGoogleTest(&count, arguments);
    const int status = RUN_ALL_TESTS();
    weft::test::meet();
#ifdef WEFT_CHECKS_LEAKS
    __lsan_do_leak_check();
#endif
    MPI_Finalize();
    return status;
}
