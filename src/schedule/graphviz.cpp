#include "base/utf8.hpp"
#include "schedule/scheduler.hpp"

namespace weft::detail {
namespace {

// A label is read three times over: for quotes, for escapes such as \N, and for entities.
std::string label(std::string_view text) {
    std::string out = "label=\"";
    for (const char c : valid_utf8(text)) {
        if (c == '"' || c == '\\') {
            out += {'\\', c};
        } else if (c == '&') {
            out += "&amp;";
        } else if (c == '\n') {
            out += "\\n";
        } else {
            out += static_cast<unsigned char>(c) < 0x20 ? ' ' : c;
        }
    }
    return out + '"';
}

std::string node(const SystemRecord& system) { return 's' + std::to_string(system.serial); }

void add_nodes(std::string& out, const PhaseRecord& phase) {
    for (const SystemRecord* system : phase.order) {
        out += "    " + node(*system) + " [" + label(system->name.view());
        if (system->exclusive) out += ", shape=octagon";
        if (system->parallel) out += ", peripheries=2";
        if (!system->enabled) out += ", style=dashed";
        out += "];\n";
    }
}

// No arrow passes an exclusive system, which already keeps its two sides apart.
void add_arrows(std::string& out, const Storage& storage, const PhaseRecord& phase) {
    for (std::size_t i = 0; i < phase.order.size(); ++i) {
        const SystemRecord& earlier = *phase.order[i];
        for (std::size_t j = i + 1; j < phase.order.size(); ++j) {
            const SystemRecord& later = *phase.order[j];
            std::string reasons;
            if (precedence(storage, earlier, later, &reasons) == Precedence::after) {
                reasons.pop_back();
                out +=
                    "    " + node(earlier) + " -> " + node(later) + " [" + label(reasons) + "];\n";
            }
            if (later.exclusive) break;
        }
    }
}

}  // namespace

std::string to_graphviz(const Scheduler& scheduler) {
    std::string out = "digraph schedule {\n  compound=true;\n  node [shape=box];\n";
    const PhaseRecord* previous = nullptr;
    const auto cluster = [](const PhaseRecord& phase) {
        return "cluster_" + node(*phase.order[0]);
    };
    for (const PhaseRecord* phase : scheduler.phases) {
        if (phase->order.empty()) continue;
        const char* rate = phase->fixed != nullptr ? " (fixed step)" : "";
        out += "  subgraph " + cluster(*phase) + " {\n    " +
               label(std::string{phase->name.view()} + rate) + ";\n";
        add_nodes(out, *phase);
        add_arrows(out, scheduler.state, *phase);
        out += "  }\n";
        if (previous != nullptr) {
            out += "  " + node(*previous->by_wave[previous->by_wave.size() - 1]) + " -> " +
                   node(*phase->by_wave[0]) + " [ltail=" + cluster(*previous) +
                   ", lhead=" + cluster(*phase) + ", minlen=2, style=bold];\n";
        }
        previous = phase;
    }
    return out + "}\n";
}

}  // namespace weft::detail
