#include "session.hpp"

namespace {

Rml::ElementDocument &show(Rml::ElementDocument *document) {
    require(document != nullptr, "a document did not load");
    document->Show();
    return *document;
}

} // namespace

Session::Session(Backend &drawn_by, const std::vector<std::string> &fonts, std::string root)
    : backend(drawn_by), folder(std::move(root)) {
    Rml::SetSystemInterface(this);
    Rml::SetRenderInterface(&backend.interface());
    require(Rml::Initialise(), "RmlUi did not start");
    // Each font is a fallback for those before it.
    for (const std::string &font : fonts) require(Rml::LoadFontFace(font, true), "cannot load " + font);
    context = Rml::CreateContext("main", backend.size());
}

Session::~Session() {
    Rml::Shutdown();
}

Rml::ElementDocument &Session::load(const std::string &file_name) {
    return show(context->LoadDocument(file_name));
}

Rml::ElementDocument &Session::parse(const std::string &rml) {
    return show(context->LoadDocumentFromMemory(rml));
}

void Session::wait(double seconds) {
    constexpr double step = 0.05;
    for (double waited = 0; waited < seconds; waited += step) {
        context->Update();
        time += step;
    }
}

void Session::draw() {
    context->Update();
    backend.draw([&] { context->Render(); });
}

double Session::GetElapsedTime() {
    return time;
}

bool Session::LogMessage(Rml::Log::Type type, const Rml::String &message) {
    if (type <= Rml::Log::LT_WARNING) log.push_back(message);
    return true;
}

void Session::JoinPath(Rml::String &joined, const Rml::String &document, const Rml::String &path) {
    if (path.empty() || path[0] != '/') return SystemInterface::JoinPath(joined, document, path);
    joined = path.rfind(folder, 0) == 0 ? path : folder + path;
}

Rml::Element &by_id(Rml::ElementDocument &document, const std::string &id) {
    Rml::Element *element = document.GetElementById(id);
    require(element != nullptr, "no element has the id " + id);
    return *element;
}
