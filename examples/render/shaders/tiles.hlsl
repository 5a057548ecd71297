// Paints the scene's texture: glazed tiles with a ring on each. Alpha is how glossy a texel is.

[[vk::binding(0), vk::image_format("rgba8")]] RWTexture2D<float4> tiles;

static const uint TILES_ACROSS = 4;

float hash(uint2 cell) {
    uint bits = (cell.x * 0x9E3779B9u ^ cell.y * 0x85EBCA6Bu) * 0xC2B2AE35u;
    return (bits >> 8) / float(1 << 24);
}

[numthreads(8, 8, 1)]
void main(uint2 texel : SV_DispatchThreadID) {
    uint2 size;
    tiles.GetDimensions(size.x, size.y);
    float2 position = (texel + 0.5) * TILES_ACROSS / size;
    uint2 cell = uint2(position);
    float2 fromCentre = abs(frac(position) - 0.5);

    float glaze = ((cell.x ^ cell.y) & 1 ? 0.9 : 0.55) + 0.1 * hash(cell);
    glaze *= lerp(0.6, 1, smoothstep(0.02, 0.035, abs(length(fromCentre) - 0.25)));
    float onTile = 1 - smoothstep(0.465, 0.485, max(fromCentre.x, fromCentre.y));
    tiles[texel] = float4(lerp(0.15, glaze, onTile).xxx, onTile);
}
