// A world as a release with another layout would have it.

namespace weft {
struct Storage {
    int everything;
};
struct World {
    Storage* storage_;
};
}  // namespace weft

void stop_here() {}

int main() {
    weft::Storage storage{};
    [[maybe_unused]] const weft::World world{&storage};
    stop_here();
}
