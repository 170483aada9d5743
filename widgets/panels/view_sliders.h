#pragma once

#include "viz/scene.h"

#include <QWidget>

class QGridLayout;
class QLabel;
class QSlider;
class QToolButton;

namespace kinelens {

/// The sliders that a kind of view declares. One that the user has not moved shows the value that the view chose.
class ViewSliders : public QWidget {
    Q_OBJECT

public:
    explicit ViewSliders(const QList<SceneSlider>& sliders);

    /// They hold from clip to clip.
    const QJsonObject& moved() const { return moved_; }
    void showFor(Overlays overlays);
    void showUsed(const QJsonObject& used);

Q_SIGNALS:
    void changed();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Row {
        SceneSlider declared;
        QLabel* label;
        QSlider* slider;
    };

    void arrange();

    QGridLayout* grid_;
    QToolButton* reset_;
    QList<Row> rows_;
    QJsonObject moved_;
    Overlays overlays_;
};

} // namespace kinelens
