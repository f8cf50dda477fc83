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
    (local $area i32) (local $at i32) (local $rowEnd i32) (local $chroma i32)
    (local $mask v128) (local $outerWeights v128) (local $greenWeight v128) (local $bias v128)
    ;; Four pixels each: a and b side by side, c and d below them.
    (local $a v128) (local $b v128) (local $c v128) (local $d v128)
    (local $outer v128) (local $green v128) (local $words v128)

    (local.set $area (i32.mul (local.get $stride) (local.get $height)))
    (local.set $chroma (i32.mul (local.get $area) (i32.const 5)))
    (local.set $mask (v128.const i32x4 0xff00ff 0xff00ff 0xff00ff 0xff00ff))
    (local.set $outerWeights (i32x4.splat (local.get $yOuter)))
    (local.set $greenWeight (i32x4.splat (local.get $yGreen)))
    (local.set $bias (i32x4.splat (i32.const 0x84000))) ;; 16.5

    ;; Luma, eight pixels at a time.
    (loop $luma
      (local.set $a (v128.load (i32.shl (local.get $at) (i32.const 2))))
      (local.set $b (v128.load offset=16 (i32.shl (local.get $at) (i32.const 2))))
      (local.set $words (i16x8.narrow_i32x4_s
        (i32x4.shr_s (i32x4.add (local.get $bias) (i32x4.add
          (i32x4.dot_i16x8_s (v128.and (local.get $a) (local.get $mask)) (local.get $outerWeights))
          (i32x4.dot_i16x8_s (i16x8.shr_u (local.get $a) (i32.const 8)) (local.get $greenWeight))))
          (i32.const 15))
        (i32x4.shr_s (i32x4.add (local.get $bias) (i32x4.add
          (i32x4.dot_i16x8_s (v128.and (local.get $b) (local.get $mask)) (local.get $outerWeights))
          (i32x4.dot_i16x8_s (i16x8.shr_u (local.get $b) (i32.const 8)) (local.get $greenWeight))))
          (i32.const 15))))
      (v128.store64_lane 0
        (i32.add (i32.shl (local.get $area) (i32.const 2)) (local.get $at))
        (i8x16.narrow_i16x8_u (local.get $words) (local.get $words)))
      (br_if $luma (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 8))) (local.get $area))))

    ;; Chroma, from the sums of four squares of 2×2 pixels at a time.
    (local.set $bias (i32x4.splat (i32.const 0x1010000))) ;; 128.5, four times
    (local.set $at (i32.const 0))
    (loop $rows
      (local.set $rowEnd (i32.add (local.get $at) (local.get $stride)))
      (loop $squares
        (local.set $a (v128.load (i32.shl (local.get $at) (i32.const 2))))
        (local.set $b (v128.load offset=16 (i32.shl (local.get $at) (i32.const 2))))
        (local.set $c (v128.load (i32.shl (i32.add (local.get $at) (local.get $stride)) (i32.const 2))))
        (local.set $d (v128.load offset=16 (i32.shl (i32.add (local.get $at) (local.get $stride)) (i32.const 2))))
        (local.set $outer (call $sumPairs
          (i16x8.add (v128.and (local.get $a) (local.get $mask)) (v128.and (local.get $c) (local.get $mask)))
          (i16x8.add (v128.and (local.get $b) (local.get $mask)) (v128.and (local.get $d) (local.get $mask)))))
        (local.set $green (call $sumPairs
          (i16x8.add (i16x8.shr_u (local.get $a) (i32.const 8)) (i16x8.shr_u (local.get $c) (i32.const 8)))
          (i16x8.add (i16x8.shr_u (local.get $b) (i32.const 8)) (i16x8.shr_u (local.get $d) (i32.const 8)))))
        (local.set $words (i16x8.narrow_i32x4_s
          (i32x4.shr_s (i32x4.add (local.get $bias) (i32x4.add
            (i32x4.dot_i16x8_s (local.get $outer) (i32x4.splat (local.get $uOuter)))
            (i32x4.dot_i16x8_s (local.get $green) (i32x4.splat (local.get $uGreen)))))
            (i32.const 17))
          (i32x4.shr_s (i32x4.add (local.get $bias) (i32x4.add
            (i32x4.dot_i16x8_s (local.get $outer) (i32x4.splat (local.get $vOuter)))
            (i32x4.dot_i16x8_s (local.get $green) (i32x4.splat (local.get $vGreen)))))
            (i32.const 17))))
        (local.set $words (i8x16.narrow_i16x8_u (local.get $words) (local.get $words)))
        (v128.store32_lane 0 (local.get $chroma) (local.get $words))
        (v128.store32_lane 1
          (i32.add (local.get $chroma) (i32.shr_u (local.get $area) (i32.const 2)))
          (local.get $words))
        (local.set $chroma (i32.add (local.get $chroma) (i32.const 4)))
        (br_if $squares (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 8))) (local.get $rowEnd))))
      (br_if $rows (i32.lt_u (local.tee $at (i32.add (local.get $at) (local.get $stride))) (local.get $area)))))

  ;; Adds each pixel of eight to its neighbour.
  (func $sumPairs (param $left v128) (param $right v128) (result v128)
    (i16x8.add
      (i8x16.shuffle 0 1 2 3 8 9 10 11 16 17 18 19 24 25 26 27 (local.get $left) (local.get $right))
      (i8x16.shuffle 4 5 6 7 12 13 14 15 20 21 22 23 28 29 30 31 (local.get $left) (local.get $right)))))
