#pragma once

// The plugin interface. A plugin is a QObject that implements one of Importer, Exporter, Model and Panel, and declares
// itself in the JSON file of its Q_PLUGIN_METADATA. It links with Qt, and with nothing of Kinelens.
//
// Throw a std::exception where work fails: its text reaches the user. All but panels are called from several threads.

#include <QJsonObject>
#include <QStringList>
#include <QVariantMap>
#include <QtPlugin>

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <variant>
#include <vector>

/// It changes whenever plugins have to be built again.
#define KINELENS_PLUGIN_VERSION "1"
#define KINELENS_IMPORTER_IID "kinelens.importer/" KINELENS_PLUGIN_VERSION
#define KINELENS_EXPORTER_IID "kinelens.exporter/" KINELENS_PLUGIN_VERSION
#define KINELENS_MODEL_IID "kinelens.model/" KINELENS_PLUGIN_VERSION
#define KINELENS_PANEL_IID "kinelens.panel/" KINELENS_PLUGIN_VERSION

class QWidget;

namespace kinelens::plugin {

/// In the file's own axes and units. What is left empty or 0 is judged from the values.
struct Skeletons {
    QStringList joints;
    std::vector<std::array<int, 2>> bones; ///< By the joints' indices. Without any, they follow from the names.
    int people = 1;
    int coordinates = 3;         ///< Or 2.
    std::vector<float> values;   ///< frames x people x joints x coordinates, with NaN for what is missing.
    std::vector<double> seconds; ///< Of each frame.
    QString up;                  ///< Such as "y" or "-z".
    double metresPerUnit = 0;
    bool floorIsLevel = false; ///< As in motion capture. Otherwise the camera's tilt is judged.
};

struct Event {
    std::int64_t microseconds = 0;
    std::uint16_t x = 0;
    std::uint16_t y = 0;
    bool on = false;
};

struct Events {
    int width = 0;
    int height = 0;
    std::vector<Event> events;
};

struct Interval {
    QString label;
    double beginSeconds = 0;
    double endSeconds = 0; ///< A point event ends where it begins.
    QString tier;
    QString person;
    QString note;
};

/// What is said of one clip.
struct Labels {
    QString clip; ///< Its id, or its recording's name. Empty for the clip that the file is named after.
    QString label;
    QList<Interval> intervals;
};

/// The declaration's "content" says which: "skeleton", "events" or "annotations".
using Content = std::variant<Skeletons, Events, QList<Labels>>;

class File {
public:
    virtual ~File() = default;
    virtual QString path() const = 0;
    /// All of it, in whichever Unicode form it was saved, with \n between its lines.
    virtual QString text() const = 0;
    /// Tells the user of something that had to be mended or left out.
    virtual void note(const QString& text) = 0;
};

class Importer {
public:
    virtual ~Importer() = default;
    /// Whether a file with a declared suffix and these first few kilobytes is surely in this format.
    virtual bool recognises(const QByteArray& start) const = 0;
    virtual Content read(File& file) const = 0;
};

class Exporter {
public:
    virtual ~Exporter() = default;
    /// The file for one clip.
    virtual QByteArray write(const Content& content) const = 0;
};

class Network; // in kinelens/network.h

struct NetworkRequest {
    std::int64_t frames = 0;
    std::int64_t people = 0;
    std::int64_t joints = 0;
    std::int64_t channels = 0;
    std::vector<int> parents; ///< Of each joint, or -1.
    QJsonObject settings;     ///< Those that it declared, among the others.
};

class Model {
public:
    virtual ~Model() = default;
    virtual std::shared_ptr<Network> createNetwork(const NetworkRequest& request) const = 0;
};

struct Clip {
    QString id;
    QString label;
    QVariantMap attributes;
    QString prediction; ///< Of the run in view, if there is one.
    double confidence = 0;
    bool isTestClip = false;
};

/// The open project, as a panel sees it. It outlives the panel.
class Workbench {
public:
    virtual ~Workbench() = default;
    virtual QList<Clip> clips() const = 0;
    /// Narrows the clip table to these, and plays the first.
    virtual void showClips(const QStringList& clipIds) = 0;
    /// Calls back whenever clips() may have changed, for as long as the owner lives.
    virtual void onChange(QObject* owner, const std::function<void()>& callback) = 0;
};

class Panel {
public:
    virtual ~Panel() = default;
    /// Kinelens owns the widget.
    virtual QWidget* createWidget(Workbench& workbench) const = 0;
};

} // namespace kinelens::plugin

Q_DECLARE_INTERFACE(kinelens::plugin::Importer, KINELENS_IMPORTER_IID)
Q_DECLARE_INTERFACE(kinelens::plugin::Exporter, KINELENS_EXPORTER_IID)
Q_DECLARE_INTERFACE(kinelens::plugin::Model, KINELENS_MODEL_IID)
Q_DECLARE_INTERFACE(kinelens::plugin::Panel, KINELENS_PANEL_IID)
