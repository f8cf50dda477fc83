;; 8-bit pixels to I420. cpu-converter.ts has the same in JavaScript.
(module
  (import "env" "memory" (memory 0))

  ;; The pixels start at address 0, and the stride is a multiple of 8. Each plane has the weights of
  ;; the two outer channels as a pair of 16-bit numbers, and green's, all in 32768ths.
  (func (export "convert")
    (param $stride i32) (param $height i32)
    (param $yOuter i32) (param $yGreen i32)
    (param $uOuter i32) (param $uGreen i32)
    (param $vOuter i32) (param $vGreen i32)
    ;; Addresses, and the distances to the row below and to the V plane.
    (local $pixel i32) (local $rowEnd i32) (local $end i32) (local $y i32) (local $u i32)
    (local $toBelow i32) (local $toV i32)
    (local $yOuters v128) (local $yGreens v128) (local $uOuters v128) (local $uGreens v128)
    (local $vOuters v128) (local $vGreens v128) (local $outer v128) (local $half v128)
    ;; Four pixels each: a and b side by side, c and d below them.
    (local $a v128) (local $b v128) (local $c v128) (local $d v128) (local $bytes v128)

    (local.set $yOuters (i32x4.splat (local.get $yOuter)))
    (local.set $yGreens (i32x4.splat (local.get $yGreen)))
    (local.set $uOuters (i32x4.splat (local.get $uOuter)))
    (local.set $uGreens (i32x4.splat (local.get $uGreen)))
    (local.set $vOuters (i32x4.splat (local.get $vOuter)))
    (local.set $vGreens (i32x4.splat (local.get $vGreen)))
    (local.set $outer (v128.const i32x4 0xff00ff 0xff00ff 0xff00ff 0xff00ff))
    (local.set $half (v128.const i32x4 0x4000 0x4000 0x4000 0x4000))
    (local.set $toBelow (i32.shl (local.get $stride) (i32.const 2)))
    (local.set $y (local.tee $end (i32.mul (local.get $toBelow) (local.get $height))))
    (local.set $u (i32.add (local.get $y) (i32.shr_u (local.get $end) (i32.const 2))))
    (local.set $toV (i32.shr_u (local.get $end) (i32.const 4)))

    ;; 8×2 pixels at a time. The weighted sum is spelt out six times: as a call it takes twice as long.
    (loop $rows
      (local.set $rowEnd (i32.add (local.get $pixel) (local.get $toBelow)))
      (loop $blocks
        (local.set $a (v128.load (local.get $pixel)))
        (local.set $b (v128.load offset=16 (local.get $pixel)))
        (local.set $c (v128.load (i32.add (local.get $pixel) (local.get $toBelow))))
        (local.set $d (v128.load offset=16 (i32.add (local.get $pixel) (local.get $toBelow))))

        (local.set $bytes (i8x16.add (v128.const i32x4 0x10101010 0x10101010 0x10101010 0x10101010)
          (i8x16.narrow_i16x8_u
            (i16x8.narrow_i32x4_s
              (i32x4.shr_s (i32x4.add (local.get $half) (i32x4.add
                (i32x4.dot_i16x8_s (v128.and (local.get $a) (local.get $outer)) (local.get $yOuters))
                (i32x4.dot_i16x8_s (i16x8.shr_u (local.get $a) (i32.const 8)) (local.get $yGreens)))) (i32.const 15))
              (i32x4.shr_s (i32x4.add (local.get $half) (i32x4.add
                (i32x4.dot_i16x8_s (v128.and (local.get $b) (local.get $outer)) (local.get $yOuters))
                (i32x4.dot_i16x8_s (i16x8.shr_u (local.get $b) (i32.const 8)) (local.get $yGreens)))) (i32.const 15)))
            (i16x8.narrow_i32x4_s
              (i32x4.shr_s (i32x4.add (local.get $half) (i32x4.add
                (i32x4.dot_i16x8_s (v128.and (local.get $c) (local.get $outer)) (local.get $yOuters))
                (i32x4.dot_i16x8_s (i16x8.shr_u (local.get $c) (i32.const 8)) (local.get $yGreens)))) (i32.const 15))
              (i32x4.shr_s (i32x4.add (local.get $half) (i32x4.add
                (i32x4.dot_i16x8_s (v128.and (local.get $d) (local.get $outer)) (local.get $yOuters))
                (i32x4.dot_i16x8_s (i16x8.shr_u (local.get $d) (i32.const 8)) (local.get $yGreens)))) (i32.const 15))))))
        (v128.store64_lane 0 (local.get $y) (local.get $bytes))
        (v128.store64_lane 1 (i32.add (local.get $y) (local.get $stride)) (local.get $bytes))

        ;; The means of four 2×2 blocks. Rounding raises all channels alike, so the chroma is unchanged.
        (local.set $a (i8x16.avgr_u (local.get $a) (local.get $c)))
        (local.set $b (i8x16.avgr_u (local.get $b) (local.get $d)))
        (local.set $a (i8x16.avgr_u
          (i8x16.shuffle 0 1 2 3 8 9 10 11 16 17 18 19 24 25 26 27 (local.get $a) (local.get $b))
          (i8x16.shuffle 4 5 6 7 12 13 14 15 20 21 22 23 28 29 30 31 (local.get $a) (local.get $b))))
        (local.set $bytes (i16x8.narrow_i32x4_s
          (i32x4.shr_s (i32x4.add (local.get $half) (i32x4.add
            (i32x4.dot_i16x8_s (v128.and (local.get $a) (local.get $outer)) (local.get $uOuters))
            (i32x4.dot_i16x8_s (i16x8.shr_u (local.get $a) (i32.const 8)) (local.get $uGreens)))) (i32.const 15))
          (i32x4.shr_s (i32x4.add (local.get $half) (i32x4.add
            (i32x4.dot_i16x8_s (v128.and (local.get $a) (local.get $outer)) (local.get $vOuters))
            (i32x4.dot_i16x8_s (i16x8.shr_u (local.get $a) (i32.const 8)) (local.get $vGreens)))) (i32.const 15))))
        (local.set $bytes (i8x16.add (v128.const i32x4 0x80808080 0x80808080 0 0)
          (i8x16.narrow_i16x8_s (local.get $bytes) (local.get $bytes))))
        (v128.store32_lane 0 (local.get $u) (local.get $bytes))
        (v128.store32_lane 1 (i32.add (local.get $u) (local.get $toV)) (local.get $bytes))

        (local.set $y (i32.add (local.get $y) (i32.const 8)))
        (local.set $u (i32.add (local.get $u) (i32.const 4)))
        (local.set $pixel (i32.add (local.get $pixel) (i32.const 32)))
        (br_if $blocks (i32.lt_u (local.get $pixel) (local.get $rowEnd))))
      (local.set $y (i32.add (local.get $y) (local.get $stride)))
      (local.set $pixel (i32.add (local.get $pixel) (local.get $toBelow)))
      (br_if $rows (i32.lt_u (local.get $pixel) (local.get $end))))))
