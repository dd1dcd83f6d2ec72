# Plays the first legal move.
read -r greeting
echo ready
while read -r request; do
  moves=${request#*moves=}
  echo "${moves%%,*}"
done
