// Fetches a page from the host's own server, and one from the inspector, with the host's client.

#include <iostream>
#include <thread>

#include <httplib.h>

#include <weft/inspector.hpp>
#include <weft/weft.hpp>

namespace {

bool answers(int port, const std::string& path) {
    const httplib::Result reply = httplib::Client{"127.0.0.1", port}.Get(path);
    return reply && reply->status == 200 && !reply->body.empty();
}

bool own_server_answers() {
    httplib::Server server;
    server.Get("/", [](const httplib::Request&, httplib::Response& response) {
        response.set_content("host", "text/plain");
    });
    const int port = server.bind_to_any_port("127.0.0.1");
    if (port < 0) return false;
    std::thread listening{[&] { server.listen_after_bind(); }};
    const bool answered = answers(port, "/");
    server.stop();
    listening.join();
    return answered;
}

}  // namespace

int main() {
    if (!own_server_answers()) return 1;
    try {
        weft::World world;
        const weft::Inspector inspector{world, {.print_url = false}};
        if (!answers(inspector.port(), inspector.url().substr(inspector.url().find('/', 7))))
            return 1;
        std::cout << "Both servers answered.\n";
    } catch (const weft::Error& error) {
        std::cout << error.what() << '\n';
    }
}
