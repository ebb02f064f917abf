# Draws the ratios of `./run bench --json` as SVG. Run it with jq --raw-output --slurp --from-file.
map(select(.workload)) as $rows
| ([$rows[].ratio, 1] | max) as $most
| ($rows | length * 34 + 76) as $height
| def x: 90 + . * 400 / $most | round;
  def text(x; y; more; words): "<text x='\(x)' y='\(y)' \(more)>\(words | @html)</text>";
  "<svg xmlns='http://www.w3.org/2000/svg' width='680' height='\($height)' font-family='sans-serif' font-size='14'>",
  "<rect width='100%' height='100%' fill='#fff'/>",
  text(12; 24; "font-weight='bold'"; "TrueArc's speed, as a multiple of a plain loop's on \($rows[0].peer)"),
  ($rows | to_entries[] | (.key * 34 + 42) as $top | .value
    | text(80; $top + 17; "text-anchor='end'"; .workload),
      "<rect x='90' y='\($top)' width='\((.ratio | x) - 90)' height='24' fill='\(if .ratio < 1 then "#d08030" else "#3570b0" end)'/>",
      text(([.ratio, 1] | max | x) + 8; $top + 17; "";
        "\(.ratio * 100 | round / 100): \(.ns | round) ns against \(.peer_ns | round)")),
  "<path d='M\(1 | x) 36V\($height - 28)' stroke='#000' stroke-dasharray='4 3'/>",
  text(1 | x; $height - 10; "text-anchor='middle'"; "as fast as the loop"),
  "</svg>"
