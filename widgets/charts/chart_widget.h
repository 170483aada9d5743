#pragma once

#include <QWidget>

namespace kinelens {

/// A chart that draws with any QPainter, and names the clips behind each of its marks.
class ChartWidget : public QWidget {
    Q_OBJECT

public:
    explicit ChartWidget(QWidget* parent = nullptr);

    /// Draws at the widget's size.
    virtual void paint(QPainter& painter) const = 0;

Q_SIGNALS:
    void clipsChosen(const QString& query);
    void clipsListed(const QStringList& clips);

protected:
    struct Mark {
        QRectF area;
        QString description;
        QString query; ///< For its clips, unless it lists them or has none.
        QStringList clips;
    };

    virtual std::optional<Mark> markAt(QPointF position) const = 0;

    /// For a chart with nothing to show.
    void paintMessage(QPainter& painter, const QString& text) const;
    /// The filter for a class's test clips.
    static QString testClipsOf(const QString& className);

    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    std::optional<QPointF> mouse_;
    QPointF pressedAt_;
};

} // namespace kinelens
